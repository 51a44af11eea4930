# A fit, or trees as a list of runs.
as_sample <- function(fit) {
  if (inherits(fit, "coppice_fit")) {
    return(fit)
  }
  # lapply() over a multiPhylo gives a plain list of phylo.
  is_run <- function(x) {
    inherits(x, "multiPhylo") || (is.list(x) && length(x) > 0 && inherits(x[[1]], "phylo"))
  }
  runs <- if (is_run(fit)) list(fit) else fit
  if (!is.list(runs) || length(runs) == 0 || !all(vapply(runs, is_run, NA))) {
    abort_input("`fit` must be a fit, a multiPhylo, or a list with a multiPhylo for each run.")
  }
  lapply(runs, as_tree_list)
}

own_outgroup <- function(fit) if (inherits(fit, "coppice_fit") && !fit$rooted) fit$outgroup

#' Summary trees
#'
#' The majority-rule consensus, the sampled tree of maximum clade credibility, and the most probable
#' topology. Support is keyed by split, so it is on the right branch however the tree is rooted
#' here. To root it elsewhere, give another `outgroup`: [ape::root()] moves labels unless it is told
#' `edgelabel = TRUE`.
#'
#' @param fit A fit from [sample_trees()]. Or trees from anywhere: a `multiPhylo` or a list of
#'   `phylo`, or a list with one of those for each run. They count as rooted if all are, and an
#'   inner edge of length zero as absent.
#' @param p Keep the splits with a probability above this, from 0.5 to 1.
#' @param outgroup Taxa on which to root an unrooted tree. By default, the outgroup of the run.
#' @return A `phylo` with posterior probabilities in `node.label`, and mean branch lengths or, for
#'   dated trees, mean ages. [node_table()] gives intervals and errors.
#' @examples
#' data(woodmouse, package = "ape")
#' fit <- sample_trees(woodmouse, model = "JC", seed = 1, threads = 2)
#' tree <- consensus_tree(fit, outgroup = "No305")
#' plot(tree)
#' ape::nodelabels(round(tree$node.label, 2), frame = "none", adj = c(1.1, -0.4))
#' mcc_tree(fit)
#' @export
consensus_tree <- function(fit, p = 0.5, outgroup = NULL) {
  summary_tree(fit, "consensus", outgroup, check_number(p, "p", 0.5, 1))
}

#' @rdname consensus_tree
#' @export
mcc_tree <- function(fit, outgroup = NULL) summary_tree(fit, "mcc", outgroup)

#' @rdname consensus_tree
#' @export
map_tree <- function(fit, outgroup = NULL) summary_tree(fit, "map", outgroup)

summary_tree <- function(fit, kind, outgroup, p = 0.5) {
  if (is.null(outgroup)) outgroup <- own_outgroup(fit)
  result <- core_summary_tree(as_sample(fit), kind, p, outgroup)
  tree <- result$tree
  tree$node.label <- result$support
  tree
}

#' Support, lengths and ages at the nodes of a tree
#'
#' @inheritParams consensus_tree
#' @param tree Any `phylo` on the fit's taxa.
#' @return A data frame whose row `i` is node `i` of `tree`: its tip `label`; the `support` of its
#'   clade or split with its Monte Carlo error; and the mean and 95% highest posterior density
#'   interval (`_lower`, `_upper`) of the `length` of the edge above it. Dated trees add its `age`
#'   before the latest tip, its `date` and, under a relaxed clock, its edge's `rate`. Each is taken
#'   over the trees that have the node.
#' @examples
#' data(woodmouse, package = "ape")
#' fit <- sample_trees(woodmouse, model = "JC", seed = 1, threads = 2)
#' tail(node_table(fit, ape::nj(ape::dist.dna(woodmouse))))
#' @export
node_table <- function(fit, tree = consensus_tree(fit)) {
  table <- core_node_table(as_sample(fit), tree)
  table <- table[!vapply(table, function(column) all(is.na(column)), NA)]
  if (inherits(fit, "coppice_fit") && !is.na(fit$latest_date)) {
    dates <- fit$latest_date - table[c("age", "age_upper", "age_lower")]
    table[c("date", "date_lower", "date_upper")] <- dates
  }
  nodes <- seq_len(nrow(table))
  cbind(data.frame(node = nodes, label = tree$tip.label[nodes]), table)
}

#' Probabilities of splits, clades and topologies
#'
#' Under a rooted prior read "clade" for "split". `tree_support()` gives the probability of a whole
#' topology. `clade_prob()` gives that of a set of taxa being a clade or, in unrooted trees, one
#' side of a split. `resolution_probs()` gives that of each number of inner nodes, for the
#' `polytomy` prior.
#'
#' @inheritParams consensus_tree
#' @param min_probability Leave out what is rarer than this.
#' @param level The share of the probability that the set must hold.
#' @param tree A `phylo` or `multiPhylo` on the fit's taxa. Its root is ignored if the sampled trees
#'   have none.
#' @param taxa Names of taxa, or a list of such sets.
#' @return `split_probs()` and `topology_probs()` return data frames, most probable first, with each
#'   `probability`, its Monte Carlo error `mcse`, its `ess` and its `count`. A split has its mean
#'   `length`, its probability in each run, and `taxa`, a list of the taxa on the side without the
#'   first taxon. A topology has its `newick` string.
#'
#'   `credible_set()` returns a `multiPhylo` of the most probable topologies, with the attribute
#'   `probability`.
#'
#'   `tree_support()` and `clade_prob()` return probabilities, with the attribute `mcse`.
#' @examples
#' data(woodmouse, package = "ape")
#' fit <- sample_trees(woodmouse, model = "JC", seed = 1, threads = 2)
#' head(split_probs(fit))
#' head(topology_probs(fit))
#' credible_set(fit, 0.5)
#' tree_support(fit, map_tree(fit))
#' clade_prob(fit, c("No305", "No1114S"))
#' @export
split_probs <- function(fit, min_probability = 0) {
  core_splits(as_sample(fit), check_number(min_probability, "min_probability", 0, 1))
}

#' @rdname split_probs
#' @export
topology_probs <- function(fit, min_probability = 0) {
  check_number(min_probability, "min_probability", 0, 1)
  table <- core_topologies(as_sample(fit), 1, min_probability)$table
  cbind(table[1], cumulative = cumsum(table$probability), table[-1])
}

#' @rdname split_probs
#' @export
credible_set <- function(fit, level = 0.95) {
  found <- core_topologies(as_sample(fit), check_number(level, "level", 0, 1), 0)
  structure(found$trees, probability = found$table$probability)
}

#' @rdname split_probs
#' @export
tree_support <- function(fit, tree) {
  trees <- as_tree_list(tree)
  with_error(core_tree_support(as_sample(fit), trees), names(trees))
}

#' @rdname split_probs
#' @export
clade_prob <- function(fit, taxa) {
  if (!is.list(taxa)) taxa <- list(taxa)
  with_error(core_clade_probs(as_sample(fit), taxa), names(taxa))
}

with_error <- function(table, names) structure(table$probability, names = names, mcse = table$mcse)

#' @rdname split_probs
#' @export
resolution_probs <- function(fit) {
  prior <- check_fit(fit)$inner_nodes_prior
  if (length(prior) == 0) abort_input("`fit` must come from `prior = \"polytomy\"`.")
  nodes <- seq_len(max(length(fit$taxa) - 2, 1))
  posterior <- c(core_inner_nodes(fit), numeric(length(prior)))
  data.frame(inner_nodes = nodes, prior = prior[nodes + 1], posterior = posterior[nodes + 1])
}

#' Population size through time
#'
#' @param fit A fit under the `coalescent`, `growth` or `skyline` prior.
#' @return A data frame of ages from 0 to the median age of the root, with their dates if the tips
#'   have any, and the median, mean and 95% highest posterior density interval of the effective
#'   population size times the generation time.
#' @examples
#' data(woodmouse, package = "ape")
#' fit <- sample_trees(woodmouse, "JC", "skyline", ess = 100, seed = 1, threads = 2)
#' head(population_sizes(fit))
#' @export
population_sizes <- function(fit) {
  sizes <- core_skyline(check_fit(fit))
  if (nrow(sizes) == 0) {
    abort_input(
      "`fit` has no sampled population size. ",
      "Use the prior \"coalescent\", \"growth\" or \"skyline\"."
    )
  }
  if (!is.na(fit$latest_date)) sizes <- cbind(date = fit$latest_date - sizes$age, sizes)
  sizes
}
