//! `lifeplane list`.

use std::io::{self, Write};

use lifeplane::catalog;

use crate::text;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplane list --objects")]
pub struct Args {
    /// List the named objects of Life's ash instead, commonest first, with their apgcodes
    #[arg(long)]
    objects: bool,
}

pub fn run(args: &Args) -> io::Result<()> {
    let (mut out, objects) = (io::stdout().lock(), catalog::objects());
    if args.objects {
        let width = objects.iter().map(|object| object.name().len()).max().unwrap_or(0);
        return objects.iter().try_for_each(|object| {
            writeln!(out, "{:width$}  {}", object.name(), object.apgcode())
        });
    }
    catalog::all()
        .iter()
        .try_for_each(|entry| writeln!(out, "{:17}{}", entry.name(), entry.description()))?;
    // On standard error, so that every line of the result is still a pattern.
    text::tell(format_args!("`lifeplane list --objects` shows {} named objects.", objects.len()));
    Ok(())
}
