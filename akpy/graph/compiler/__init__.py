"""From nodes and graphs to machine code.

Each kind of node is compiled once by numba (`jit`), wrapped in an entry (`entries`) and cached
(`library`). A graph is a few lines of LLVM for each node (`codegen`), which needs llvmlite alone.
"""
