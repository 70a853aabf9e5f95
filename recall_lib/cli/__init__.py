"""The `recall` command. A command parses its options, calls one function and renders the result."""
