#' Plot a study
#'
#' @param object,x A data frame from [support_study()].
#' @param type `"curves"` is the mean support against the number of sites, with a panel for each
#'   rate. `"threshold"` is the interval on which each of those curves first reaches `level`; an
#'   arrow marks one that has not. `"replicates"` is every posterior with the mean curve, and a
#'   cross for any that has not converged.
#' @inheritParams mean_support
#' @param ... Not used by `autoplot()`. `plot()` passes them on to it.
#' @return A ggplot. Its line types and shapes repeat its colours, so it can be read in greyscale.
#' @examples
#' study <- support_study("kingman", c(4, 7), 10^(0:3), 0.1, replicates = 5, seed = 1, threads = 2)
#' ggplot2::autoplot(study)
#' @exportS3Method ggplot2::autoplot
autoplot.coppice_study <- function(object, type = "curves", level = 0.5, ...) { # nolint
  check_no_dots(...)
  study <- check_study(object)
  plot <- switch(check_choice(type, "type", c("curves", "threshold", "replicates")),
    curves = plot_curves(study, check_number(level, "level", 0, 1)),
    threshold = plot_thresholds(study, level),
    replicates = plot_replicates(study)
  )
  rows <- c(if (length(unique(study$prior)) > 1) "prior", if (type == "replicates") "n")
  labeller <- ggplot2::labeller(mu = equals_label("mu"), n = equals_label("n"))
  plot + ggplot2::labs(x = "Number of sites, k") + plot_theme() + ggplot2::facet_grid(
    stats::reformulate("mu", if (length(rows) > 0) str2lang(paste(rows, collapse = "+"))),
    labeller = labeller
  )
}

#' @rdname autoplot.coppice_study
#' @export
plot.coppice_study <- function(x, ...) print(autoplot.coppice_study(x, ...))

#' Plot the support that each number of sites gives
#'
#' @param object,x A result of [sites_needed()].
#' @inheritParams autoplot.coppice_study
#' @return A ggplot of the mean support, with two standard errors either side, at each length that
#'   was tried. Lines mark the target and the estimate, and a band the estimate's 95% interval.
#' @examples
#' tree <- ape::read.tree(text = "((a:0.1,b:0.1):0.05,c:0.1,d:0.1);")
#' ggplot2::autoplot(sites_needed(tree, "JC", replicates = 10, seed = 1, threads = 2))
#' @exportS3Method ggplot2::autoplot
autoplot.coppice_sites_needed <- function(object, ...) { # nolint: object_name_linter.
  check_no_dots(...)
  curve <- attr(object, "curve")
  if (!is.data.frame(curve) || nrow(object) != 1) {
    abort_input("`object` must be one whole result of sites_needed().")
  }
  curve$lower <- pmax(curve$support - 2 * curve$se, 0)
  curve$upper <- pmin(curve$support + 2 * curve$se, 1)
  count <- function(x) format(round(x), big.mark = ",", scientific = FALSE, trim = TRUE)
  answer <- if (is.finite(object$sites)) {
    paste("takes about", count(object$sites), "sites")
  } else {
    paste("is not reached with", count(max(curve$sites)), "sites")
  }
  band <- if (is.finite(object$lower)) {
    ggplot2::annotate(
      "rect",
      xmin = object$lower, xmax = object$upper, ymin = -Inf, ymax = Inf,
      fill = "#357BA2", alpha = 0.2
    )
  }
  estimate <- if (is.finite(object$sites)) {
    ggplot2::geom_vline(xintercept = object$sites, colour = "#357BA2")
  }
  ggplot2::ggplot(curve, ggplot2::aes(.data$sites, .data$support)) +
    band +
    estimate +
    ggplot2::geom_hline(yintercept = object$support, colour = "grey65", linewidth = 0.3) +
    (if (nrow(curve) > 1) ggplot2::geom_line(linewidth = 0.45)) +
    ggplot2::geom_linerange(ggplot2::aes(ymin = .data$lower, ymax = .data$upper), na.rm = TRUE) +
    ggplot2::geom_point() +
    ggplot2::scale_x_log10("Number of sites", labels = count) +
    scale_support("Mean support for the true topology") +
    ggplot2::labs(subtitle = paste("A mean support of", object$support, answer)) +
    plot_theme()
}

#' @rdname autoplot.coppice_sites_needed
#' @export
plot.coppice_sites_needed <- function(x, ...) print(autoplot.coppice_sites_needed(x, ...))

equals_label <- function(symbol) {
  ggplot2::as_labeller(function(value) paste(symbol, "==", value), ggplot2::label_parsed)
}

# With room on the right for an arrow.
scale_sites <- function(sites) {
  ggplot2::scale_x_log10(
    breaks = 10^(0:9), labels = parse(text = paste0("10^", 0:9)),
    limits = c(min(sites) / 2, max(sites) * 3), expand = c(0, 0)
  )
}

scale_support <- function(name) list(ggplot2::ylim(0, 1), ggplot2::labs(y = name))

scale_leaves <- function() {
  ggplot2::scale_colour_viridis_d("Leaves, n", option = "mako", end = 0.72)
}

plot_curves <- function(study, level) {
  means <- mean_support(study)
  means$n <- factor(means$n)
  styles <- function(values) rep_len(values, nlevels(means$n))
  mapping <- ggplot2::aes(
    .data$k, .data$support,
    colour = .data$n, linetype = .data$n, shape = .data$n
  )
  ggplot2::ggplot(means, mapping) +
    ggplot2::geom_hline(yintercept = level, colour = "grey65", linewidth = 0.3) +
    ggplot2::geom_line(linewidth = 0.45) +
    ggplot2::geom_point(size = 1.3, fill = "white", stroke = 0.45) +
    scale_leaves() +
    ggplot2::scale_linetype_manual(
      "Leaves, n",
      values = styles(c("solid", "62", "22", "4212", "11"))
    ) +
    ggplot2::scale_shape_manual("Leaves, n", values = styles(c(16, 24, 15, 23, 17, 21))) +
    scale_sites(study$k) +
    scale_support("Mean support for the true topology") +
    ggplot2::guides(colour = ggplot2::guide_legend(keywidth = ggplot2::unit(2.4, "lines")))
}

plot_thresholds <- function(study, level) {
  spans <- support_threshold(study, level)
  spans$n <- factor(spans$n)
  reached <- is.finite(spans$upper)
  spans$lower <- pmax(spans$lower, min(study$k) / 1.9)
  spans$upper[!reached] <- max(study$k) * 2.5
  mapping <- ggplot2::aes(
    .data$lower, .data$n,
    xend = .data$upper, yend = .data$n, colour = .data$n
  )
  arrow <- ggplot2::arrow(length = ggplot2::unit(3, "pt"), type = "closed")
  ggplot2::ggplot(spans, mapping) +
    ggplot2::geom_blank() +
    ggplot2::geom_segment(data = spans[reached, ], linewidth = 2.2, show.legend = FALSE) +
    ggplot2::geom_segment(data = spans[!reached, ], arrow = arrow, show.legend = FALSE) +
    scale_leaves() +
    scale_sites(study$k) +
    ggplot2::guides(colour = "none") +
    ggplot2::labs(y = "Leaves, n")
}

plot_replicates <- function(study) {
  # Replicates stand side by side in their order, which unlike a jitter needs no random numbers.
  study$place <- study$k * 2^((study$replicate - 0.5) / max(study$replicate) - 0.5)
  size <- if (nrow(study) > 1000) 0.7 else 1.6
  failed <- study[study$converged %in% c(FALSE, "false"), ]
  ggplot2::ggplot(study, ggplot2::aes(.data$place, .data$support)) +
    ggplot2::geom_point(colour = "#357BA2", alpha = 0.45, size = size, stroke = 0) +
    ggplot2::geom_point(data = failed, shape = 4, size = 1.5, colour = "#B2182B") +
    ggplot2::geom_line(ggplot2::aes(.data$k), mean_support(study), linewidth = 0.45) +
    scale_sites(study$k) +
    scale_support("Support for the true topology")
}
