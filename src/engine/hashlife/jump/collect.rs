//! Collecting garbage in the middle of a jump.

use hashbrown::HashMap;

use super::{Jump, Pace, Stage};
use crate::engine::hashlife::reuse::worth_keeping;
use crate::quadtree::{Node, Tree};

impl Jump {
    /// Collects garbage, keeping the tree and all that the jump has in hand.
    pub(in crate::engine::hashlife) fn collect(&mut self, tree: &mut Tree) {
        let mut roots = vec![tree.root];
        let mut partial_results = Vec::new();
        let mut keep = |node: Node, pace: Pace| {
            let result = self.result(&tree.store, node, pace);
            roots.extend([node, result].into_iter().filter(|node| node.is_known()));
            if pace == Pace::Partial {
                partial_results.push((node, result));
            }
        };
        for frame in &self.frames[..self.depth] {
            frame.wanted.iter().for_each(|&node| keep(node, frame.pace));
            if frame.stage != Stage::Cut {
                frame.parts.iter().for_each(|&node| keep(node, frame.parts_pace));
            }
        }
        self.partial_results = HashMap::default();

        let kept = worth_keeping(&tree.store, &roots, self.reuse.as_ref());
        tree.store.collect(&kept);
        if let Some(reuse) = &mut self.reuse {
            reuse.restart(tree.store.branch_count());
        }
        let renumbered = |node: Node| if node.is_known() { kept.renumbered(node) } else { node };
        tree.root = renumbered(tree.root);
        for frame in &mut self.frames[..self.depth] {
            if frame.stage == Stage::Cut {
                frame.parts.clear();
            }
            frame
                .wanted
                .iter_mut()
                .chain(&mut frame.parts)
                .for_each(|node| *node = renumbered(*node));
        }
        let pairs = partial_results.into_iter();
        self.partial_results
            .extend(pairs.map(|(node, result)| (renumbered(node), renumbered(result))));
    }
}
