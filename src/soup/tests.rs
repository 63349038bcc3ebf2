use super::recipe::cells_of;
use super::searcher::{Searcher, SoupFate};
use crate::analysis::Identity;
use crate::platform::Brake;
use crate::{Cell, Pattern, Rule, Symmetry, Universe};

fn soup(symmetry: &str, name: &str) -> Vec<Cell> {
    cells_of(symmetry.parse().unwrap(), name)
}

/// The sorted apgcodes, and whether they are of growth.
fn search(searcher: &mut Searcher, cells: &[Cell]) -> (Vec<String>, bool) {
    let (found, grows) = match searcher.search(cells, Brake::NONE).unwrap() {
        SoupFate::Settles(found) => (found.to_vec(), false),
        SoupFate::Grows(found) => (found.to_vec(), true),
        fate => panic!("{fate:?}"),
    };
    let mut codes: Vec<String> = found.into_iter().map(|it| searcher.apgcode(it).into()).collect();
    codes.sort_unstable();
    (codes, grows)
}

#[test]
fn each_soup_leaves_what_identify_says_under_life_and_other_rules() {
    let rules = [("B3/S23", 100), ("B36/S125", 40), ("B3678/S34678", 40), ("B2/S34H", 20)];
    for (rule, soups) in rules.into_iter().chain([("B3/S23:T64,64", 4), ("B3/S12-a", 10)]) {
        let rule: Rule = rule.parse().unwrap();
        let mut searcher = Searcher::new(rule);
        for index in 0..soups {
            let symmetry = ["C1", "D2_+1", "C1", "D8_1", "C1"][index % 5];
            let cells = soup(symmetry, &format!("k_test{index}"));
            let universe = Universe::new(cells.iter().copied().collect(), rule);
            let mut expected = match universe.identify().unwrap() {
                Identity::Settles(ash) => ash.objects.into_iter().map(|it| it.apgcode).collect(),
                Identity::Dies { .. } => Vec::new(),
                other => panic!("{rule}, {index}: {other:?}"),
            };
            expected.sort_unstable();
            assert_eq!(search(&mut searcher, &cells), (expected, false), "{rule}, {index}");
        }
    }
}

const BLOCK_LAYER: &str = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
const GLIDER_PRODUCER: &str = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326";

#[test]
fn each_growing_part_gets_its_own_code_whatever_lies_beside_it() {
    let searcher = &mut Searcher::new(Rule::LIFE);
    let glider_producer = soup("C1", "k_shown195526");
    assert_eq!(search(searcher, &glider_producer), (vec![GLIDER_PRODUCER.into()], true));

    let layer: Pattern = soup("C1", "k_shown29034").into_iter().collect();
    for (other, layers) in [
        ("2bo4bo$2ob4ob2o$2bo4bo!".parse::<Pattern>().unwrap().translated(200, 0).unwrap(), 1),
        (layer.transformed(Symmetry::FlipHorizontal).unwrap().translated(300, 0).unwrap(), 2),
        (layer.translated(120, -120).unwrap(), 2),
    ] {
        let cells: Vec<Cell> = (&layer | &other).iter().collect();
        assert_eq!(search(searcher, &cells), (vec![BLOCK_LAYER.into(); layers], true));
    }
}

#[test]
fn a_soup_that_explodes_is_given_up() {
    let mut searcher = Searcher::new("B2/S".parse().unwrap());
    assert_eq!(searcher.search(&soup("C1", "k_test0"), Brake::NONE).unwrap(), SoupFate::Explodes);
}
