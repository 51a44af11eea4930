#' Simulate trees
#'
#' `simulate_tree()` draws a tree from a prior. `grow_trees()` grows one a tip at a time, so that
#' each has the topology of the next on its own tips; with the same seed they are the true trees
#' of [support_study()]. A grown clock tree follows its prior only up to the labels, as the newest
#' tip is always in the youngest cherry.
#'
#' @param taxa The number of tips; for `grow_trees()`, a vector of them.
#' @param prior A tree prior, as for [sample_trees()]. `"kingman"`, `"coalescent"`, `"yule"` and
#'   `"uniform"` can be grown.
#' @param params A named list with a value for each parameter of the prior and the model, such as
#'   `list(pop_size = 2)` or `list(branch = "exp(10)")`.
#' @param tip_ages For the coalescents, the age of each tip.
#' @param sites,model If given, sites are simulated on the trees, coupled so that they share the
#'   mutations on the branches that they share.
#' @inheritParams sample_trees
#' @return A `phylo` with tips `t1`, `t2` and so on, or a `multiPhylo` named by size. Coupled sites
#'   are in its attribute `sites`, a list of `phyDat`.
#' @examples
#' plot(simulate_tree(8, prior = "kingman", seed = 1))
#' grow_trees(4:16, prior = "uniform", seed = 1)
#' @export
simulate_tree <- function(taxa, prior = NULL, params = NULL, seed = NULL, tip_ages = NULL,
                          polytomy_weights = NULL) {
  # as_spec() would take ten times as long as a small tree does.
  core_simulate_tree(list(options = list(
    taxa = taxa, prior = prior, param = as_params(params), seed = as_seed(seed),
    tip_ages = comma_separated(tip_ages), polytomy_weights = polytomy_weights
  )))
}

#' @rdname simulate_tree
#' @export
grow_trees <- function(taxa, prior = NULL, params = NULL, seed = NULL, sites = NULL, model = NULL) {
  spec <- as_spec(list(
    prior = prior, params = params, seed = as_seed(seed), sites = sites, model = model
  ))
  grown <- lapply(core_grow_trees(spec, taxa), stats::setNames, paste0("n", taxa))
  structure(
    grown$trees,
    class = "multiPhylo", sites = if (!is.null(sites)) with_phangorn(grown$sites)
  )
}

#' Simulate sites on a tree
#'
#' @param tree A `phylo` with branch lengths, or the path of one.
#' @param sites The number of sites.
#' @param model A model with a value for every parameter, such as `"HKY{2}+G4{0.5}"`, or a rate
#'   matrix (see [rate_model()]). Frequencies that are not given are equal.
#' @param params A named list of values. `rate` multiplies every branch length.
#' @param clock `"lognormal"` gives each branch a rate of its own, with `rate_sd` in `params`.
#' @inheritParams sample_trees
#' @return A `phyDat`.
#' @examples
#' tree <- simulate_tree(8, prior = "kingman", seed = 1)
#' sites <- simulate_sites(tree, 1000, model = "JC2", params = list(rate = 0.05), seed = 1)
#' tree_loglik(tree, sites, model = "JC2", params = list(rate = 0.05))
#' @export
simulate_sites <- function(tree, sites, model = NULL, params = NULL, seed = NULL, clock = NULL) {
  if (is.null(sites)) abort_input("`sites` must be a number.")
  with_phangorn(core_simulate_sites(with_trees(tree, as_spec(list(
    sites = sites, model = model, params = params, seed = as_seed(seed), clock = clock
  )))))
}

#' How many sites does a tree need?
#'
#' Simulates data sets on `tree`, and finds the number of sites at which the mean posterior
#' probability of its topology reaches `support`. The model is taken as known.
#'
#' @inheritParams simulate_sites
#' @param support The mean posterior probability to reach.
#' @param prior The tree prior of the inference.
#' @param replicates The number of data sets of each length.
#' @param max_sites Give up beyond this many sites.
#' @inheritParams support_study
#' @return A data frame of one row: `sites`, with a 95% interval (`lower`, `upper`) for the error of
#'   having few replicates. Each is `Inf` if it lies beyond `max_sites`. The attribute `curve` has
#'   the mean support at each length that was tried, which `ggplot2::autoplot()` draws.
#' @examples
#' tree <- ape::read.tree(text = "((a:0.1,b:0.1):0.02,c:0.1,(d:0.1,e:0.1):0.03);")
#' sites_needed(tree, model = "K80{4}", support = 0.95, replicates = 20, seed = 1, threads = 2)
#' @export
sites_needed <- function(tree, model = NULL, support = NULL, params = NULL, prior = NULL,
                         replicates = NULL, max_sites = NULL, seed = NULL, sampler_seed = NULL,
                         threads = NULL) {
  seed <- as_seed(seed)
  spec <- with_trees(tree, as_spec(mget(setdiff(names(formals(sites_needed)), "tree"))))
  found <- with_progress_line(function(progress) core_sites_needed(spec, progress))
  structure(found$estimate, class = c("coppice_sites_needed", "data.frame"), curve = found$curve)
}
