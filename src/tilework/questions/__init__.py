"""One module a question: check the arguments, ask the table of methods, shape the answer."""
