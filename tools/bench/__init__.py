"""The benchmarks behind docs/performance.md. Each module is one measurement."""
