"""What `import sim` offers. The command line calls nothing else."""
