"""`recall hook`."""

import click

from recall_lib.plugin.hooks import run_hook


# Nothing is parsed: a usage error exits 2, which to Claude Code means "block".
@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", metavar="EVENT", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def hook(ctx: click.Context, arguments: tuple[str, ...]) -> None:
    """Handle one of Claude Code's hook events. The plugin calls this.

    EVENT is stop or pre-compact, which sync and print nothing, or session-start, which prints the context to add.
    The event's JSON comes on standard input. It always exits 0; faults go to hooks.log in RECALL_HOME.

    \b
    Example:
      echo '{"cwd": "."}' | recall hook stop
    """
    if arguments[-1:] in (("-h",), ("--help",)):
        click.echo(ctx.get_help())
    else:
        run_hook(arguments)
