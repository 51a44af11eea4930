# The measure behind the published ratios, against ape and against draws of known worth.
for (file in list.files(commandArgs(trailingOnly = TRUE), full.names = TRUE)) source(file)
taxa <- paste0("t", 1:7)

for (rooted in c(FALSE, TRUE)) {
  set.seed(2)
  trees <- ape::rmtree(40, 7, rooted = rooted)[sample(40, 200, replace = TRUE)]
  trees <- ape::.compressTipLabel(trees, taxa)
  files <- c(tempfile(), tempfile())
  ape::write.nexus(trees, file = files[1])
  ape::write.tree(trees, files[2])
  patterns <- unlist(lapply(51:200, function(i) {
    sides <- lapply(ape::prop.part(trees[[i]]), function(tips) xor(1:7 %in% tips, 1 %in% tips))
    sides <- unique(Filter(function(side) sum(side) %in% 2:5, sides))
    vapply(sides, function(side) paste(ifelse(side, "*", "."), collapse = ""), "")
  }))
  counts <- table(patterns)
  reference <- tempfile()
  writeLines(c(
    paste(c("# taxa", taxa), collapse = "\t"), "split\tprobability",
    paste(names(counts), counts / 150, sep = "\t")
  ), reference)
  expected <- read_reference(reference, rev(taxa))
  shares <- split_shares(files, rev(taxa), burnin = 0.25)
  stopifnot(length(shares) == length(expected), all.equal(shares[names(expected)], expected))
}

set.seed(3)
truth <- seq(0.05, 0.95, length.out = 30)
draw <- function(p) replicate(40, stats::rbinom(30, 500, p) / 500)
shares <- draw(truth)
biased <- draw(truth + c(rep(0, 15), 0.1, rep(0, 14)))
stopifnot(
  abs(effective_draws(shares, truth, TRUE)(1:40) / 500 - 1) < 0.15,
  abs(effective_draws(shares, truth, FALSE)(1:40) / 500 - 1) < 0.15,
  effective_draws(biased, truth, TRUE)(1:40) < 350,
  programs_agree(shares, draw(truth)),
  !programs_agree(shares, biased)
)
