#' The log-likelihood of trees
#'
#' @param tree A `phylo` or `multiPhylo` with branch lengths, or the path of a file of trees.
#' @inheritParams sample_trees
#' @param model A model with a value for every parameter, such as `"HKY{2}+G4{0.5}"`, or a rate
#'   matrix. Base frequencies that are not given are counted from the data.
#' @param params A named list of values, such as `list(rate = 0.05)`.
#' @param ... Arguments of [sample_trees()] that choose and part the data, such as `partitions` and
#'   `exclude`; and `threads`.
#' @return A number for each tree.
#' @examples
#' data(woodmouse, package = "ape")
#' tree <- ape::compute.brlen(ape::nj(ape::dist.dna(woodmouse)), 0.002)
#' tree_loglik(tree, woodmouse, model = "HKY{20}+G4{0.5}")
#' @export
tree_loglik <- function(tree, data, model = NULL, params = NULL, ...) {
  spec <- with_trees(tree, as_spec(list(data = data, model = model, params = params, ...)))
  stats::setNames(core_loglik(spec), names(spec$trees))
}

#' Marginal likelihoods and Bayes factors
#'
#' Estimates the log marginal likelihood of each model, with its standard error.
#'
#' @inheritParams sample_trees
#' @param model One model, or several to compare. Those named for a part hold in every row.
#' @param error The standard error to reach, on the log scale. The default is 0.0025 for each taxon,
#'   from 0.05 to 0.1, or from 0.0125 if no parameter is sampled.
#' @param ... Other arguments of [sample_trees()], such as `prior`, `params`, `partitions`, `dates`,
#'   `threads` and `max_seconds`.
#' @return A data frame with a row for each model: its `log_evidence` and `se`; its
#'   `log_bayes_factor` against the best model, with its error; its `probability` if the models are
#'   equally likely beforehand; the `method` used; and whether it `converged`.
#' @examples
#' data(woodmouse, package = "ape")
#' log_evidence(woodmouse[1:6, ], model = c("JC", "K80"), error = 0.1, seed = 1, threads = 2)
#' @export
log_evidence <- function(data, model = NULL, error = NULL, seed = NULL, ...) {
  spec <- as_spec(list(data = data, model = model, error = error, seed = as_seed(seed), ...))
  table <- with_progress_line(function(progress) core_evidence(spec, progress))
  if (!all(table$converged)) {
    warn_unconverged(
      "The estimate has not converged for ", toString(table$model[!table$converged]), "."
    )
  }
  table
}
