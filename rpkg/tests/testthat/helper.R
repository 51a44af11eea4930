utils::data("woodmouse", package = "ape", envir = environment())
mice <- woodmouse[1:8, ]

# Fits that several files share, each made when it is first used.
quick_fit <- function(data = mice, model = "JC", ess = 200, seed = 1, ...) {
  suppressMessages(sample_trees(data, model = model, ess = ess, seed = seed, threads = 2, ...))
}
delayedAssign("mice_fit", quick_fit(model = "K80"))

tip_dates <- stats::setNames(2020 - c(0, 1, 2, 4, 5, 7, 8, 10, 12, 15), paste0("t", 1:10))
delayedAssign(
  "dated_tree", simulate_tree(10, "coalescent", list(pop_size = 10), 1, 2020 - tip_dates)
)
delayedAssign("dated_sites", simulate_sites(dated_tree, 2000, "JC", list(rate = 0.003), seed = 1))
delayedAssign("dated_fit", quick_fit(dated_sites, dates = tip_dates))

small_study <- function(...) {
  defaults <- list(
    prior = "kingman", taxa = c(4, 5), sites = c(1, 100, 1e4), rates = 0.1, replicates = 3, seed = 1
  )
  do.call(support_study, utils::modifyList(defaults, list(...)))
}

expect_refused <- function(call, message = NULL) {
  testthat::expect_error(call, message, class = "coppice_input_error")
}

expect_valid_phylo <- function(tree) {
  report <- utils::capture.output(ape::checkValidPhylo(tree))
  testthat::expect_false(any(grepl("FATAL|MODERATE", report)))
  unordered <- tree
  attr(unordered, "order") <- NULL
  testthat::expect_identical(ape::reorder.phylo(unordered)$edge, tree$edge)
}

# A name for a set of taxa; for a split, that of the side without the first taxon.
set_name <- function(taxa, all = NULL) {
  if (length(all) > 0 && all[1] %in% taxa) taxa <- setdiff(all, taxa)
  paste(sort(taxa), collapse = " ")
}
