exports_files([
    "build_vignettes.R",
    "document.R",
    "make_dist.sh",
    "run_examples.R",
    "run_snippets.sh",
])
