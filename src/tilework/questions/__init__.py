"""One module a question: check the arguments, pick a method, combine engines."""
