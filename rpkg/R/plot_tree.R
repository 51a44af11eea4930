# A tree as a ggplot, whose data are its node table with the columns x and y.

plot_tree <- function(fit, tree, outgroup) {
  if (is.null(tree)) {
    tree <- if (fit$dated) mcc_tree(fit, outgroup) else consensus_tree(fit, outgroup = outgroup)
  }
  nodes <- node_table(fit, tree)
  if (is.null(tree$edge.length)) tree$edge.length <- nodes$length[tree$edge[, 2]]
  if (anyNA(tree$edge.length)) {
    abort_input("`tree` needs branch lengths, as it has splits that no draw has.")
  }
  tree <- ape::ladderize(ape::reorder.phylo(tree), right = FALSE)
  nodes$x <- ape::node.depth.edgelength(tree)
  nodes$y <- ape::node.height(tree)
  axis <- if (fit$dated) "Age" else "Branch length"
  if (fit$dated) {
    latest <- if (is.na(fit$latest_date)) 0 else fit$latest_date
    tips <- seq_along(tree$tip.label)
    nodes$x <- nodes$x + latest - mean(nodes$x[tips] + nodes$age[tips])
    nodes$from <- latest - nodes$age_upper
    nodes$to <- latest - nodes$age_lower
    if (!is.na(fit$latest_date)) axis <- "Date"
  }
  ggplot2::ggplot(nodes, ggplot2::aes(.data$x, .data$y)) +
    (if (fit$dated) age_bars(nodes)) +
    tree_layers(tree, nodes) +
    tree_axis(axis, nodes) +
    ggplot2::scale_y_continuous(NULL, breaks = NULL) +
    ggplot2::theme_classic() +
    ggplot2::theme(axis.line.y = ggplot2::element_blank())
}

age_bars <- function(nodes) {
  ggplot2::geom_segment(
    ggplot2::aes(.data$from, xend = .data$to, yend = .data$y),
    nodes[which(nodes$to > nodes$from), ],
    colour = "#357BA2", alpha = 0.4, linewidth = min(2.5, 100 / nrow(nodes))
  )
}

tree_layers <- function(tree, nodes) {
  above <- nodes[tree$edge[, 1], ]
  below <- nodes[tree$edge[, 2], ]
  lines <- data.frame(
    x = above$x, y = c(above$y, below$y), xend = c(above$x, below$x), yend = below$y
  )
  is_tip <- !is.na(nodes$label)
  size <- min(3.2, 110 / sum(is_tip))
  gap <- 0.008 * diff(range(nodes$x))
  # The two edges at the root of an outgroup are one split, and both show its support.
  supported <- nodes[!is_tip & nodes$node %in% tree$edge[, 2], ]
  list(
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$xend, yend = .data$yend), lines,
      linewidth = 0.4, lineend = "square"
    ),
    ggplot2::geom_text(
      ggplot2::aes(.data$x + gap, label = .data$label), nodes[is_tip, ],
      hjust = 0, size = size
    ),
    ggplot2::geom_text(
      ggplot2::aes(.data$x - gap / 2, label = sub("1.00", "1", sprintf("%.2f", .data$support))),
      supported,
      hjust = 1, vjust = -0.5, size = 0.8 * size, colour = "grey25"
    )
  )
}

# Leaves room for the names, without ticks there. Ages are drawn as negative times.
tree_axis <- function(name, nodes) {
  room <- min(0.02 + 0.016 * max(nchar(nodes$label), na.rm = TRUE), 1)
  ggplot2::scale_x_continuous(
    name,
    breaks = function(limits) Filter(function(x) x <= max(nodes$x) + 1e-9, pretty(limits, 6)),
    labels = function(x) format(if (name == "Age") -x else x, trim = TRUE),
    expand = ggplot2::expansion(mult = c(0.04, room))
  )
}
