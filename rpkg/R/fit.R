#' Can a fit be trusted?
#'
#' The verdict that decided when the run stopped. It rests on rank-normalised R-hat and effective
#' sample sizes for parameters, effective sample sizes for splits, and agreement between runs.
#'
#' @inheritParams extend_run
#' @return A list with `converged`, `runs_agree`, `min_ess`, `target_ess`, `max_rhat`,
#'   `max_split_gap` (the largest difference between two runs in a split's probability), `slowest`
#'   (what has `min_ess`) and `message`.
#' @examples
#' data(woodmouse, package = "ape")
#' fit <- sample_trees(woodmouse, model = "JC", seed = 1, threads = 2)
#' check_convergence(fit)
#' check_convergence(fit)$min_ess
#' @export
check_convergence <- function(fit) check_fit(fit)$verdict

#' A methods paragraph
#'
#' The data, model, priors, runs, diagnostics and citations of a fit, as sentences for a paper.
#'
#' @inheritParams extend_run
#' @return A string.
#' @examples
#' data(woodmouse, package = "ape")
#' cat(methods_text(sample_trees(woodmouse, model = "JC", seed = 1, threads = 2)))
#' @export
methods_text <- function(fit) check_fit(fit)$methods

#' The draws of a fit
#'
#' Warm-up is already left out. `parameter_table()` summarises `parameter_draws()`. The parameters
#' also convert with `coda::as.mcmc.list()` and `posterior::as_draws_df()`.
#'
#' @inheritParams extend_run
#' @param n At most this many trees, evenly spaced. By default, all.
#' @param run The runs to take trees from. By default, all.
#' @return `tree_draws()` returns a `multiPhylo`, run after run, with lengths in the units of the
#'   prior. `parameter_draws()` returns a data frame with a row for each draw in the same order.
#'   `parameter_table()` returns a data frame with a row for each parameter: its mean, 95% highest
#'   posterior density interval (`lower`, `upper`), median, standard deviation, Monte Carlo error of
#'   the mean, bulk effective sample size and R-hat.
#' @examples
#' data(woodmouse, package = "ape")
#' fit <- sample_trees(woodmouse, model = "K80", seed = 1, threads = 2)
#' tree_draws(fit, n = 100)
#' head(parameter_draws(fit))
#' parameter_table(fit)
#' @export
tree_draws <- function(fit, n = NULL, run = NULL) core_tree_draws(fit, draw_numbers(fit, n, run))

#' @rdname tree_draws
#' @export
parameter_draws <- function(fit) {
  values <- core_parameter_draws(check_fit(fit))
  run <- rep(seq_len(fit$runs), each = fit$draws)
  cbind(data.frame(run = run, draw = seq_len(fit$draws)), values)
}

#' @rdname tree_draws
#' @export
parameter_table <- function(fit) core_parameter_table(check_fit(fit))

draw_numbers <- function(fit, n = NULL, run = NULL) {
  check_fit(fit)
  if (is.null(run)) run <- seq_len(fit$runs)
  if (!is.numeric(run) || length(run) == 0 || !all(run %in% seq_len(fit$runs))) {
    abort_input("`run` must hold whole numbers from 1 to ", fit$runs, ".")
  }
  numbers <- c(outer(seq_len(fit$draws), (run - 1) * fit$draws, `+`))
  if (is.null(n) || check_number(n, "n", 1, whole = TRUE) >= length(numbers)) {
    return(numbers)
  }
  numbers[ceiling(seq_len(n) * as.numeric(length(numbers)) / n)]
}

#' @exportS3Method coda::as.mcmc.list
as.mcmc.list.coppice_fit <- function(x, ...) { # nolint: object_name_linter.
  draws <- parameter_draws(x)
  runs <- unname(split(draws[-(1:2)], draws$run))
  coda::mcmc.list(lapply(runs, function(run) {
    coda::mcmc(as.matrix(run, rownames.force = FALSE), start = x$thin, thin = x$thin)
  }))
}

#' @exportS3Method posterior::as_draws_df
as_draws_df.coppice_fit <- function(x, ...) { # nolint: object_name_linter.
  draws <- parameter_draws(x)
  names(draws)[1:2] <- c(".chain", ".iteration")
  posterior::as_draws_df(draws)
}

#' @exportS3Method posterior::as_draws
as_draws.coppice_fit <- function(x, ...) as_draws_df.coppice_fit(x) # nolint: object_name_linter.

#' @export
print.coppice_fit <- function(x, ...) {
  cat(sprintf(
    "Posterior of %s trees on %d taxa: %d runs of %s draws, seed %s\n",
    if (x$dated) "dated" else if (x$rooted) "rooted" else "unrooted",
    length(x$taxa), x$runs, format(x$draws, big.mark = ","), x$seed
  ))
  print(x$verdict)
  writeLines(if (x$verdict$converged) {
    "Next: summary(fit), consensus_tree(fit), ggplot2::autoplot(fit, \"tree\")"
  } else {
    "Next: extend_run(fit), ggplot2::autoplot(fit, \"trace\"), ggplot2::autoplot(fit, \"splits\")"
  })
  invisible(x)
}

#' @export
print.coppice_verdict <- function(x, ...) {
  writeLines(strwrap(x$message))
  invisible(x)
}

#' @export
print.coppice_text <- function(x, ...) {
  writeLines(trimws(x$text, "right"))
  invisible(x)
}

#' @export
summary.coppice_fit <- function(object, ...) {
  parts <- list(fit = object)
  if (object$draws > 0) {
    parts$parameters <- parameter_table(object)
    parts$topologies <- core_topologies(object, 0.95, 0)$table
    parts$resolved <- sum(split_probs(object, 0.5)$probability > 0.5)
    if (length(object$inner_nodes_prior) > 0) parts$resolution <- resolution_probs(object)
  }
  structure(parts, class = "coppice_summary")
}

#' @export
print.coppice_summary <- function(x, digits = 4, ...) {
  cat(trimws(x$fit$description, "right"), "\n\n", sep = "")
  if (!is.null(x$parameters)) {
    shown <- x$parameters[c("mean", "lower", "upper", "ess", "rhat")]
    shown[1:3] <- lapply(shown[1:3], function(column) vapply(column, format, "", digits = digits))
    shown$ess <- round(shown$ess)
    shown$rhat <- sprintf("%.3f", shown$rhat)
    print(`rownames<-`(shown, x$parameters$parameter))
    writeLines(c("", strwrap(sprintf(
      paste(
        "The most probable topology has probability %.3f (Monte Carlo error %.3f), and %d make up",
        "95%% of the draws. The majority-rule consensus resolves %d of %d %s."
      ),
      x$topologies$probability[1], x$topologies$mcse[1], nrow(x$topologies), x$resolved,
      max(length(x$fit$taxa) - 3 + x$fit$rooted, 0), if (x$fit$rooted) "clades" else "splits"
    )), ""))
  }
  if (!is.null(x$resolution)) {
    print(x$resolution, digits = digits, row.names = FALSE)
    cat("\n")
  }
  print(x$fit)
  invisible(x)
}
