//! The man page.

use clap::CommandFactory;

use crate::args::{Cli, EXAMPLES};

/// One page, with a section for each command.
pub(crate) fn page() -> std::io::Result<Vec<u8>> {
    fn commands(parent: &clap::Command, page: &mut Vec<u8>) -> std::io::Result<()> {
        for command in parent
            .get_subcommands()
            .filter(|command| command.get_name() != "help")
        {
            let (man, mut section) = (clap_mangen::Man::new(command.clone()), Vec::new());
            man.render_synopsis_section(&mut section)?;
            man.render_description_section(&mut section)?;
            man.render_options_section(&mut section)?;
            page.extend(
                format!(
                    ".SH \"{}\"\n",
                    command.get_bin_name().unwrap_or_default().to_uppercase()
                )
                .bytes(),
            );
            page.extend(
                String::from_utf8_lossy(&section)
                    .replace(".SH ", ".SS ")
                    .bytes(),
            );
            commands(command, page)?;
        }
        Ok(())
    }
    let mut command = Cli::command();
    command.build();
    let (man, mut page) = (clap_mangen::Man::new(command.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    page.extend(
        format!(
            ".SH DESCRIPTION\n.nf\n{}\n.fi\n",
            EXAMPLES.replace('-', "\\-")
        )
        .bytes(),
    );
    commands(&command, &mut page)?;
    Ok(page)
}
