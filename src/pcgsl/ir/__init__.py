"""The typed, printable representation between the syntax tree and LLVM, and passes over it."""
