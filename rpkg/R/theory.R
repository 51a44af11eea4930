#' Site patterns, and distances between trees
#'
#' A tree and a model give a distribution over the patterns that one site can show. These functions
#' give that distribution, `p`, and its distance from that of another tree, `q`.
#'
#' * `hellinger()` is `sqrt(sum((sqrt(p) - sqrt(q))^2) / 2)`, between 0 and 1. It is not squared.
#' * `kl_divergence()` is the mean of `log(p / q)` under `p`.
#' * `kl_variation()` is the variance of `log(p / q)` under `p`.
#'
#' @param tree,tree1 A `phylo` with branch lengths, or the path of one.
#' @param tree2 The same, or a `multiPhylo`, on the tips of `tree1`.
#' @param model A model with a value for every parameter, or a rate matrix (see [rate_model()]). The
#'   default is `"JC2"`. One that is not reversible needs rooted trees.
#' @param params A named list of values. `rate` multiplies every branch length.
#' @param method `"exact"` sums over every pattern, and `"simulate"` over simulated sites. The
#'   default, `"auto"`, is exact for up to 2^20 patterns: 20 tips of two states, or 10 of DNA.
#' @param sites The number of sites to simulate on each tree; by default 100,000.
#' @inheritParams sample_trees
#' @return A number for each tree of `tree2`. From `pattern_probs()`, a number for each pattern,
#'   named by its letters in the order of the tree's tips. Results from simulation have their
#'   standard errors in the attribute `se`, and leave out the patterns that were never drawn.
#' @examples
#' tree1 <- ape::read.tree(text = "((a:0.1,b:0.1):0.05,c:0.1,d:0.2);")
#' tree2 <- ape::read.tree(text = "((a:0.1,c:0.1):0.05,b:0.1,d:0.2);")
#' pattern_probs(tree1, "JC2")
#' hellinger(tree1, tree2, "HKY{2}")
#' kl_divergence(tree1, tree2, "HKY{2}", method = "simulate", seed = 1)
#' @export
pattern_probs <- function(tree, model = NULL, params = NULL, method = NULL, sites = NULL,
                          seed = NULL) {
  spec <- distance_spec(model, params, method, sites, seed)
  spec$trees <- given_trees(tree)
  found <- core_pattern_probs(spec)
  structure(found$probability, names = found$pattern, se = if (length(found$se) > 0) found$se)
}

#' @rdname pattern_probs
#' @export
hellinger <- function(tree1, tree2, model = NULL, params = NULL, method = NULL, sites = NULL,
                      seed = NULL) {
  tree_distance("hellinger", tree1, tree2, distance_spec(model, params, method, sites, seed))
}

#' @rdname pattern_probs
#' @export
kl_divergence <- function(tree1, tree2, model = NULL, params = NULL, method = NULL, sites = NULL,
                          seed = NULL) {
  tree_distance("kl", tree1, tree2, distance_spec(model, params, method, sites, seed))
}

#' @rdname pattern_probs
#' @export
kl_variation <- function(tree1, tree2, model = NULL, params = NULL, method = NULL, sites = NULL,
                         seed = NULL) {
  tree_distance("variation", tree1, tree2, distance_spec(model, params, method, sites, seed))
}

#' The bounds behind posterior contraction
#'
#' The quantities of Kirichenko, Kelly and Koskela, *Asymptotic guarantees for Bayesian phylogenetic
#' tree reconstruction*, as natural logs. `contraction_bounds()` evaluates conditions (11) to (13)
#' of their Theorem 2 for a true tree, with the sequences of their sections 6.2 and 6.3.
#' `kl_bound()` evaluates their Lemma 1 for trees of one topology.
#'
#' @inheritParams pattern_probs
#' @param model As for [pattern_probs()], but without `+G`, `+I` or `+ASC`.
#' @param prior `"uniform"` (the default), or `"kingman"`, which needs ultrametric trees.
#' @param log_sites Natural logs of numbers of sites, k. By default, the least that is enough.
#' @param C,beta,delta The free constants of the sequences: by default 1, 2 and 1. `beta` must be
#'   above 1.
#' @param params A named list. `rate` multiplies the rate matrix, and under `"uniform"`, `branch` is
#'   the exponential prior on lengths, by default `"exp(1)"`.
#' @return From `contraction_bounds()`, a data frame with a row for each of `log_sites`:
#'
#' * `log_epsilon`, the contraction rate, and `log_zeta`. Neither is squared.
#' * `log_f` and `log_g`, the sieve's bounds on branch lengths.
#' * `slack_11`, `slack_12` and `slack_13`: the log of the ratio of each condition's sides, which is
#'   negative where it fails. `holds` says that all hold, with a rate below 1.
#' * `log_sites_needed`, the log k from which `holds` stays true.
#' * The constants `n`, `m`, `eta`, `gamma`, `w`, `least_stay` (the least diagonal entry of
#'   `exp(Qt)`), `log_B`, `log_topologies`, `f_tilde`, and `log_kl_slope`, the log of
#'   `B_n f_tilde^(-nw)`.
#'
#' From `kl_bound()`, a data frame with a row for each tree of `tree2`: the best `f`, the Euclidean
#' `distance` between the lengths or holding times, `log_kl_bound` and `log_variation_bound`.
#' @examples
#' tree <- simulate_tree(4, prior = "kingman", seed = 1)
#' contraction_bounds(tree, "JC2", "kingman", log_sites = c(10, 100), C = 1, beta = 2, delta = 1)
#'
#' longer <- tree
#' longer$edge.length <- 1.1 * tree$edge.length
#' kl_bound(tree, longer, "JC2", "kingman")
#' log(kl_divergence(tree, longer, "JC2"))
#' @export
contraction_bounds <- function(tree, model = NULL, prior = NULL, log_sites = NULL,
                               C = NULL, # nolint: object_name_linter. It is the paper's name.
                               beta = NULL, delta = NULL, params = NULL) {
  spec <- as_spec(list(
    model = model, prior = prior, C = C, beta = beta, delta = delta, params = params
  ))
  spec$trees <- given_trees(tree)
  found <- core_contraction_bounds(spec, log_sites)
  cbind(found$points, found$constants)
}

#' @rdname contraction_bounds
#' @export
kl_bound <- function(tree1, tree2, model = NULL, prior = NULL, params = NULL) {
  spec <- as_spec(list(model = model, prior = prior, params = params))
  core_kl_bound(with_tree_pair(tree1, tree2, spec))
}

distance_spec <- function(model, params, method, sites, seed) {
  as_spec(list(
    model = model, params = params, method = method, sites = sites, seed = as_seed(seed)
  ))
}

given_trees <- function(tree, name = "tree") {
  trees <- unname(as_tree_list(if (is_string(tree)) read_trees(tree) else tree))
  if (length(trees) == 0) abort_input("`", name, "` has no trees.")
  trees
}

with_tree_pair <- function(tree1, tree2, spec) {
  first <- given_trees(tree1, "tree1")
  if (length(first) != 1) abort_input("`tree1` must be one tree.")
  spec$trees <- c(first, given_trees(tree2, "tree2"))
  spec$tree_sources <- c("tree1", rep("tree2", length(spec$trees) - 1))
  spec
}

tree_distance <- function(name, tree1, tree2, spec) {
  found <- core_distances(with_tree_pair(tree1, tree2, spec))
  structure(found[[name]], se = if (!found$exact) found[[paste0(name, "_se")]])
}
