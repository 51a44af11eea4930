#' Plot a fit
#'
#' @section Types:
#' * `"trace"`: each parameter against the draw, for each run. Good runs overlap and do not drift.
#' * `"splits"`: each split's probability in one run against that in the others. Good runs lie on
#'   the diagonal.
#' * `"tree"`: a summary tree with its support: a dot from 0.99, and a number below that. Dated
#'   trees have a time axis and a bar for the 95% interval of each node's age.
#' * `"treespace"`: draws placed by classical scaling of their Robinson-Foulds distances. Good runs
#'   cover the same ground.
#' * `"skyline"`: the median population size through time, with its 95% interval.
#' * `"root_to_tip"`: each tip's distance from the root, in substitutions per site, against its
#'   date. The distances are fitted without a clock, so a rising line is evidence of one.
#'
#' @param object,x A fit from [sample_trees()].
#' @param type What to draw: see below.
#' @param parameters For `"trace"`, the names of the parameters. By default, all that vary.
#' @param tree For `"tree"`, any `phylo` on the fit's taxa. By default the consensus or, for dated
#'   trees, the tree of maximum clade credibility.
#' @param outgroup For `"tree"`, the taxa on which to root the consensus.
#' @param n For `"trace"` and `"treespace"`, at most this many draws of each run, evenly spaced.
#' @param ... Not used by `autoplot()`. `plot()` passes them on to it.
#' @return A ggplot.
#' @examples
#' data(woodmouse, package = "ape")
#' fit <- sample_trees(woodmouse, model = "K80", seed = 1, threads = 2)
#' ggplot2::autoplot(fit, "tree", outgroup = "No305") + ggplot2::ggtitle("Wood mice")
#' @exportS3Method ggplot2::autoplot
autoplot.coppice_fit <- function(object, type = "trace", parameters = NULL, tree = NULL, # nolint
                                 outgroup = NULL, n = NULL, ...) {
  check_no_dots(...)
  types <- c("trace", "splits", "tree", "treespace", "skyline", "root_to_tip")
  plot <- switch(check_choice(type, "type", types),
    trace = plot_traces(object, parameters, if (is.null(n)) 1000 else n),
    splits = plot_splits(object),
    tree = plot_tree(object, tree, outgroup),
    treespace = plot_treespace(object, if (is.null(n)) 250 else n),
    skyline = plot_skyline(object),
    root_to_tip = plot_root_to_tip(object)
  )
  if (!object$verdict$converged) plot <- plot + ggplot2::labs(title = "The runs have not converged")
  plot
}

#' @rdname autoplot.coppice_fit
#' @export
plot.coppice_fit <- function(x, ...) print(autoplot.coppice_fit(x, ...))

plot_theme <- function() {
  ggplot2::theme_bw() + ggplot2::theme(
    panel.grid.minor = ggplot2::element_blank(),
    panel.grid.major = ggplot2::element_line(colour = "grey93", linewidth = 0.3),
    strip.background = ggplot2::element_blank()
  )
}

scale_runs <- function() {
  ggplot2::scale_colour_viridis_d("Run", option = "inferno", begin = 0.2, end = 0.75)
}

# pretty() steps by 1, 2 or 5, where ggplot2 would mark 2012.5.
scale_time <- function(has_dates) {
  scale <- if (has_dates) ggplot2::scale_x_continuous else ggplot2::scale_x_reverse
  scale(if (has_dates) "Date" else "Age", breaks = pretty)
}

draws_of_each_run <- function(fit, n) {
  unlist(lapply(seq_len(fit$runs), function(run) draw_numbers(fit, n, run)))
}

plot_traces <- function(fit, parameters, n) {
  draws <- parameter_draws(fit)[draws_of_each_run(fit, n), ]
  known <- names(draws)[-(1:2)]
  if (is.null(parameters)) {
    varies <- vapply(draws[known], function(values) length(unique(values)) > 1, NA)
    parameters <- setdiff(known[varies], "log_posterior")
  }
  if (!is.character(parameters) || length(parameters) == 0) {
    abort_input("`parameters` must be some of ", toString(dQuote(known, FALSE)), ".")
  }
  for (parameter in parameters) check_choice(parameter, "parameters", known)
  long <- data.frame(
    run = factor(draws$run), draw = draws$draw,
    value = unlist(draws[parameters], use.names = FALSE),
    parameter = factor(rep(parameters, each = nrow(draws)), unique(parameters))
  )
  ggplot2::ggplot(long, ggplot2::aes(.data$draw, .data$value, colour = .data$run)) +
    ggplot2::geom_line(linewidth = 0.2, alpha = 0.7) +
    ggplot2::facet_wrap("parameter", scales = "free_y") +
    ggplot2::scale_x_continuous(breaks = function(range) pretty(range, 2)) +
    scale_runs() +
    ggplot2::guides(colour = ggplot2::guide_legend(override.aes = list(linewidth = 1, alpha = 1))) +
    ggplot2::labs(x = "Draw after warm-up", y = NULL) +
    plot_theme()
}

plot_splits <- function(fit) {
  splits <- split_probs(fit, min_probability = 0.001)
  others <- paste0("run", seq_len(fit$runs)[-1])
  pairs <- data.frame(
    first = rep(splits$run1, length(others)), other = unlist(splits[others], use.names = FALSE),
    run = factor(rep(seq_len(fit$runs)[-1], each = nrow(splits)))
  )
  plot <- ggplot2::ggplot(pairs, ggplot2::aes(.data$first, .data$other)) +
    ggplot2::geom_abline(colour = "grey60") +
    ggplot2::geom_point(shape = 21, fill = "#357BA2", alpha = 0.7, size = 2) +
    ggplot2::coord_equal(xlim = c(0, 1), ylim = c(0, 1)) +
    ggplot2::scale_x_continuous(labels = as.character) +
    ggplot2::scale_y_continuous(labels = as.character) +
    ggplot2::labs(
      x = sprintf("Probability of each %s in run 1", if (fit$rooted) "clade" else "split"),
      y = if (fit$runs == 2) "In run 2" else "In another run",
      subtitle = sprintf("Largest difference between runs: %.3f", fit$verdict$max_split_gap)
    ) +
    plot_theme()
  plot + if (fit$runs > 2 && nrow(pairs) > 0) ggplot2::facet_wrap("run", labeller = "label_both")
}

plot_treespace <- function(fit, n) {
  numbers <- draws_of_each_run(fit, check_number(n, "n", 2, 2000, whole = TRUE))
  distances <- matrix(core_tree_distances(fit, numbers), length(numbers))
  # There are fewer than two axes if there are fewer than three topologies.
  axes <- matrix(0, length(numbers), 2)
  if (any(distances > 0)) {
    found <- suppressWarnings(stats::cmdscale(distances, k = 2))
    axes[, seq_len(ncol(found))] <- round(found, 6)
  }
  places <- data.frame(x = axes[, 1], y = axes[, 2], run = factor((numbers - 1) %/% fit$draws + 1))
  ggplot2::ggplot(places, ggplot2::aes(.data$x, .data$y, colour = .data$run, shape = .data$run)) +
    ggplot2::geom_count(stroke = 0.6, alpha = 0.85) +
    scale_runs() +
    ggplot2::scale_shape_manual("Run", values = rep_len(c(1, 3, 2, 4, 0, 5), fit$runs)) +
    ggplot2::scale_size(
      "Draws",
      range = c(1.5, 6), breaks = function(range) unique(round(pretty(range)))
    ) +
    ggplot2::coord_equal() +
    ggplot2::labs(x = "Robinson-Foulds distance, axis 1", y = "Axis 2") +
    plot_theme()
}

plot_skyline <- function(fit) {
  sizes <- population_sizes(fit)
  has_dates <- !is.na(fit$latest_date)
  sizes$time <- if (has_dates) sizes$date else sizes$age
  ggplot2::ggplot(sizes, ggplot2::aes(.data$time, .data$median)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      fill = "#357BA2", alpha = 0.3
    ) +
    ggplot2::geom_line() +
    scale_time(has_dates) +
    ggplot2::scale_y_log10("Effective population size \u00d7 generation time") +
    ggplot2::labs(caption = "Median and 95% highest posterior density interval") +
    plot_theme()
}

plot_root_to_tip <- function(fit) {
  if (length(fit$tip_ages) == 0) {
    abort_input("`fit` has no tips of different ages. Give `dates` or `ages` to sample_trees().")
  }
  has_dates <- !is.na(fit$latest_date)
  tips <- data.frame(
    taxon = fit$taxa, time = if (has_dates) fit$latest_date - fit$tip_ages else fit$tip_ages,
    distance = core_root_to_tip(fit)
  )
  line <- stats::coef(stats::lm(distance ~ time, tips))
  ggplot2::ggplot(tips, ggplot2::aes(.data$time, .data$distance)) +
    ggplot2::geom_smooth(
      method = "lm", formula = y ~ x, se = FALSE, colour = "grey50", linewidth = 0.5
    ) +
    ggplot2::geom_point(shape = 21, fill = "#357BA2", alpha = 0.8, size = 2) +
    scale_time(has_dates) +
    ggplot2::labs(
      y = "Distance from the root (substitutions per site)",
      subtitle = sprintf(
        "Slope %.3g per unit of time; correlation %.2f",
        line[[2]] * if (has_dates) 1 else -1, stats::cor(-fit$tip_ages, tips$distance)
      )
    ) +
    plot_theme()
}
