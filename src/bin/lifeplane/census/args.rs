//! The arguments of `lifeplane census`.

use std::path::PathBuf;

use crate::count;
use crate::long::LongWork;

const EXAMPLES: &str = "Examples:
  lifeplane census --soups 1e5
  lifeplane census --soups 1e9 --symmetry D8_1 --checkpoint saved.json --resume
  lifeplane census --merge part-*.json -o all.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Search N soups, such as 1000 or 1e6
    #[arg(long, value_name = "N", value_parser = count::parse_u64, required_unless_present = "merge", allow_hyphen_values = true)]
    pub soups: Option<u64>,

    /// Name each soup by this text and its index [default: the checkpoint's, or a random one]
    #[arg(long, value_name = "S")]
    pub seed: Option<String>,

    /// Start at the soup with index N
    #[arg(long, value_name = "N", default_value = "0", value_parser = count::parse_u64, allow_hyphen_values = true)]
    pub first: u64,

    /// The soups' symmetry as Catagolue names it, such as C1, D2_+1 or 8x32
    #[arg(long, value_name = "NAME", default_value = "C1")]
    pub symmetry: String,

    /// The rule, such as B36/S23
    #[arg(long, value_name = "R", default_value = "B3/S23")]
    pub rule: String,

    /// Use N threads [default: every core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,

    /// Add up saved censuses instead of searching; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = [
        "soups", "seed", "first", "symmetry", "rule", "threads", "time_limit", "checkpoint",
        "checkpoint_every", "resume",
    ])]
    pub merge: Vec<PathBuf>,

    /// Write the census as JSON, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Print the census as one JSON object
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub long: LongWork,
}
