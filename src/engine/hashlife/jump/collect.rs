//! Collecting garbage in the middle of a jump.

use hashbrown::HashMap;

use super::Jump;
use super::plan::Pace;
use crate::engine::hashlife::reuse::worth_keeping;
use crate::quadtree::{Node, Tree};

impl Jump {
    /// Collects garbage, keeping the tree and all that the jump has in hand.
    pub(in crate::engine::hashlife) fn collect(&mut self, tree: &mut Tree) {
        let mut roots = vec![tree.root];
        let mut partial_results = Vec::new();
        for descent in &self.descents {
            let mut keep = |node: Node, pace: Pace| {
                let result = descent.result(&tree.store, node, pace);
                roots.extend([node, result].into_iter().filter(|node| node.is_known()));
                if pace == Pace::Partial {
                    partial_results.push((node, result));
                }
            };
            for frame in &descent.frames[..descent.depth] {
                frame.wanted.iter().chain(&frame.batch).for_each(|&node| keep(node, frame.pace));
                if frame.has_parts() {
                    frame.parts.iter().for_each(|&node| keep(node, frame.parts_pace));
                }
            }
        }
        self.descents[0].partial_results = HashMap::default();

        let kept = worth_keeping(&tree.store, &roots, self.plan.reuse.as_ref());
        tree.store.collect(&kept);
        if let Some(reuse) = &mut self.plan.reuse {
            reuse.restart(tree.store.branch_count());
        }
        let renumbered = |node: Node| if node.is_known() { kept.renumbered(node) } else { node };
        tree.root = renumbered(tree.root);
        for frame in self.descents.iter_mut().flat_map(|it| &mut it.frames[..it.depth]) {
            if !frame.has_parts() {
                frame.parts.clear();
            }
            let nodes = frame.wanted.iter_mut().chain(&mut frame.batch).chain(&mut frame.parts);
            nodes.for_each(|node| *node = renumbered(*node));
        }
        let pairs = partial_results.into_iter();
        let pairs = pairs.map(|(node, result)| (renumbered(node), renumbered(result)));
        self.descents[0].partial_results.extend(pairs);
    }
}
