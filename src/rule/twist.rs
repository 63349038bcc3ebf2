//! The ways to join a grid's edges other than straight across.

/// The axis along which two opposite edges are shifted or reversed. The top and bottom run along 0.
type Along = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Twist {
    ShiftedTorus(Along, i32),
    /// With a shift of one cell, or none.
    KleinBottle(Along, bool),
    CrossSurface,
    /// The top is joined to the left, and the bottom to the right.
    Sphere,
}

impl Twist {
    /// Reads a grid's letter, and the marks such as `*+1` that follow each of its sizes.
    pub(super) fn parse(
        letter: &str,
        size: [u32; 2],
        marks: [&str; 2],
    ) -> Result<Option<Self>, &'static str> {
        let starred = marks.map(|marks| marks.starts_with('*'));
        let shift = |marks: &str| match marks.strip_prefix('*').unwrap_or(marks) {
            "" => Ok(0),
            shift if shift.starts_with(['+', '-']) => shift.parse::<i32>().map_err(drop),
            _ => Err(()),
        };
        let [Ok(across), Ok(down)] = marks.map(shift) else {
            return Err("a shift is a whole number with a sign, as in :T30+5,20");
        };
        let (shifts, along) = ([across, down], usize::from(down != 0));
        if starred != [false; 2] && letter != "K" {
            return Err("only a Klein bottle (:K) has a twisted edge");
        } else if shifts == [0; 2] && matches!(letter, "P" | "T") {
            return Ok(None);
        } else if shifts != [0; 2] && !matches!(letter, "T" | "K") {
            return Err("only a torus (:T) or a Klein bottle (:K) has a shift");
        } else if size.contains(&0) {
            return Err("only a plane or an unshifted torus can have an infinite side");
        }
        match letter {
            "T" if across != 0 && down != 0 => Err("a torus has a shift on one pair of edges only"),
            "T" => {
                let shift = shifts[along] % size[along] as i32;
                Ok((shift != 0).then_some(Self::ShiftedTorus(along, shift)))
            }
            "K" => Self::klein_bottle(size, starred, shifts).map(Some),
            "C" => Ok(Some(Self::CrossSurface)),
            _ if size[0] == size[1] => Ok(Some(Self::Sphere)),
            _ => Err("a sphere has one size, as in :S30"),
        }
    }

    fn klein_bottle(
        size: [u32; 2],
        starred: [bool; 2],
        shifts: [i32; 2],
    ) -> Result<Self, &'static str> {
        let along = usize::from(!starred[0]);
        match shifts[along] {
            _ if starred == [true; 2] => {
                Err("a Klein bottle has one twisted pair of edges; :C has two")
            }
            _ if shifts[1 - along] != 0 => Err("a Klein bottle's shift goes on its twisted side"),
            0 => Ok(Self::KleinBottle(along, false)),
            1 if size[along].is_multiple_of(2) => Ok(Self::KleinBottle(along, true)),
            _ => Err("a Klein bottle's shift is +1, and needs an even side"),
        }
    }

    /// What a place on the grid or just beyond it is a copy of. Both count from the top left
    /// corner, and the result is still to be taken modulo the size.
    pub(super) fn source(self, place: [i128; 2], size: [i128; 2]) -> [i128; 2] {
        // -1 before the grid, 1 after it, and 0 within.
        let side = [0, 1].map(|axis| place[axis].div_euclid(size[axis]));
        let nearest = [0, 1].map(|axis| place[axis].clamp(0, size[axis] - 1));
        let mut source = place;
        match self {
            Self::ShiftedTorus(along, by) => source[along] += side[1 - along] * i128::from(by),
            Self::KleinBottle(along, shifted) if side[1 - along] != 0 => {
                source[along] = size[along] - 1 - place[along] - i128::from(shifted);
            }
            Self::KleinBottle(..) => {}
            // A place beyond a corner copies that corner.
            _ if (side[0] == 0) == (side[1] == 0) => source = nearest,
            Self::CrossSurface => {
                let along = usize::from(side[0] != 0);
                source[along] = size[along] - 1 - place[along];
            }
            Self::Sphere => source = [nearest[1], nearest[0]],
        }
        source
    }

    pub(super) fn spelling(self, size @ [width, height]: [u32; 2]) -> String {
        let marked = |letter: char, along: Along, marks: &str| {
            let mut sides = size.map(|side| side.to_string());
            sides[along] += marks;
            format!(":{letter}{}", sides.join(","))
        };
        match self {
            Self::ShiftedTorus(along, by) => marked('T', along, &format!("{by:+}")),
            Self::KleinBottle(along, shifted) => {
                marked('K', along, if shifted { "*+1" } else { "*" })
            }
            Self::CrossSurface => format!(":C{width},{height}"),
            Self::Sphere => format!(":S{width}"),
        }
    }
}
