"""From IR to machine code, through LLVM, and the cache that keeps it."""
