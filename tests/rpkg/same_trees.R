# With one seed, R and the command line write the same trees, and each reads the other's run.
library(coppice)
program <- normalizePath(commandArgs(trailingOnly = TRUE))
setwd(tempdir())
data(woodmouse, package = "ape")
ape::write.FASTA(woodmouse, "mice.fasta")
words <- c("run", "mice.fasta", "-m", "HKY+G4", "--ess", 200, "--seed", 7, "--out", "shell")
stopifnot(system2(program, words) == 0)

for (data in list(woodmouse, phangorn::as.phyDat(woodmouse))) {
  fit <- sample_trees(data, "HKY+G4", ess = 200, seed = 7)
  write_run(fit, "r", force = TRUE)
  for (file in c("run1.trees", "run2.log", "consensus.tre", "splits.tsv")) {
    stopifnot(identical(readLines(file.path("r", file)), readLines(file.path("shell", file))))
  }
  stopifnot(identical(tree_draws(read_run("shell")), tree_draws(fit)))
}
stopifnot(system2(program, c("resume", "r", "--ess", 400)) == 0)
