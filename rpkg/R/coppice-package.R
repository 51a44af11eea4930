#' coppice: fast and reproducible Bayesian phylogenetics
#'
#' Start with [sample_trees()], or with `vignette("first-analysis", "coppice")`.
#'
#' @section Conditions:
#' Every error has class `coppice_error`, and one caused by an argument or a file also has class
#' `coppice_input_error`. Notices are messages of class `coppice_notice`. A result that has not
#' converged comes with a warning of class `coppice_unconverged`.
#'
#' @section Options:
#' `options(coppice.progress = FALSE)` hides the progress line of long work. By default it is shown
#' in interactive sessions.
#'
#' @keywords internal
#' @useDynLib coppice, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom ape Ntip
"_PACKAGE"

utils::globalVariables(".data")
