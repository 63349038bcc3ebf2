//! The rule that a set of cells carries, though it has no generation.

use lifeplane::{Options, Pattern, Rule, Universe};

use crate::call::Result;

/// A rule, and whether it strobes and is in an odd generation.
#[derive(Clone, Copy, Default)]
pub struct PresentRule {
    pub rule: Rule,
    is_odd: bool,
}

impl PresentRule {
    pub fn of(universe: &Universe) -> Self {
        let rule = universe.rule();
        Self { rule, is_odd: rule.strobes() && universe.generation().bit(0) }
    }

    pub fn after(self, generations: u64) -> Self {
        Self { is_odd: self.is_odd ^ (self.rule.strobes() && generations % 2 == 1), ..self }
    }

    pub fn replaced(self, rule: Option<Rule>) -> Self {
        rule.map_or(self, |rule| Self { rule, is_odd: self.is_odd && rule.strobes() })
    }

    /// A universe at generation 0, or 1 if the rule is odd.
    pub fn universe(self, cells: &Pattern, options: Options) -> Result<Universe> {
        if !self.is_odd {
            return Universe::new_with(cells.clone(), self.rule, options);
        }
        let mut universe = Universe::new_with(Pattern::new(), self.rule, options)?.after(1u8)?;
        // Only the infinite plane takes any cells.
        let rule = universe.rule();
        universe.set_rule(Rule::LIFE)?;
        universe.paste(cells, (0, 0))?;
        universe.set_rule(rule).map(|()| universe)
    }
}
