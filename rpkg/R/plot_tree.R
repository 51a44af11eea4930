# A tree as a ggplot, whose data are its node table with the columns x and y.

plot_tree <- function(fit, tree, outgroup) {
  if (!is.null(tree) && !is.null(outgroup)) {
    abort_input("`outgroup` roots the default tree only. Root `tree` before you give it.")
  }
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
  notes <- c(
    "Posterior probabilities; a dot is 0.99 or more.",
    if (fit$dated) "Bars are 95% highest posterior density intervals.",
    if (!fit$rooted && !ape::is.rooted(tree)) "The tree is unrooted."
  )
  ggplot2::ggplot(nodes, ggplot2::aes(.data$x, .data$y)) +
    (if (fit$dated) age_bars(nodes)) +
    ggplot2::theme_classic() +
    tree_layers(tree, nodes, fit$rooted) +
    tree_axis(axis) +
    ggplot2::labs(caption = paste(notes, collapse = "\n")) +
    ggplot2::theme(plot.caption.position = "plot", plot.caption = ggplot2::element_text(hjust = 0))
}

age_bars <- function(nodes) {
  ggplot2::geom_segment(
    ggplot2::aes(.data$from, xend = .data$to, yend = .data$y),
    nodes[which(nodes$to > nodes$from), ],
    colour = "#357BA2", alpha = 0.4, linewidth = min(2.5, 100 / nrow(nodes))
  )
}

tree_layers <- function(tree, nodes, rooted) {
  above <- nodes[tree$edge[, 1], ]
  below <- nodes[tree$edge[, 2], ]
  lines <- data.frame(
    x = above$x, y = c(above$y, below$y), xend = c(above$x, below$x), yend = below$y
  )
  is_tip <- !is.na(nodes$label)
  size <- min(3.2, 120 / sum(is_tip))
  gap <- 0.008 * diff(range(nodes$x))
  # The two edges at the root of an outgroup are one split, which has no support to show if the
  # outgroup is one taxon.
  at_root <- tree$edge[tree$edge[, 1] == sum(is_tip) + 1, 2]
  trivial <- if (!rooted && length(at_root) == 2 && any(is_tip[at_root])) at_root
  supported <- nodes[!is_tip & nodes$node %in% setdiff(tree$edge[, 2], trivial), ]
  is_sure <- round(supported$support, 2) >= 0.99
  list(
    ggplot2::geom_segment(
      ggplot2::aes(xend = .data$xend, yend = .data$yend), lines,
      linewidth = min(0.4, size / 6), lineend = "square"
    ),
    ggplot2::geom_text(
      ggplot2::aes(.data$x + gap, label = .data$label), nodes[is_tip, ],
      hjust = 0, size = size
    ),
    ggplot2::geom_point(data = supported[is_sure, ], size = 0.55 * size, stroke = 0),
    ggplot2::geom_text(
      ggplot2::aes(.data$x - gap / 2, label = sprintf("%.2f", .data$support)),
      supported[!is_sure, ],
      hjust = 1, vjust = -0.4, size = 0.9 * size, colour = "#B2182B"
    ),
    room_for_names(nodes$label[is_tip], size)
  )
}

# The names run out of the panel, over an axis of invisible copies. So they get the room that they
# need on any device and in any font.
room_for_names <- function(labels, size) {
  longest <- utils::head(labels[order(-nchar(labels, "width"))], 10)
  phantoms <- as.expression(lapply(longest, function(label) call("phantom", label)))
  list(
    ggplot2::scale_y_continuous(
      NULL,
      breaks = seq_along(longest), labels = phantoms, position = "right",
      expand = ggplot2::expansion(add = 0.8)
    ),
    ggplot2::coord_cartesian(clip = "off"),
    ggplot2::theme(
      axis.text.y.right = ggplot2::element_text(size = size * ggplot2::.pt),
      axis.line.y = ggplot2::element_blank(), axis.ticks.y = ggplot2::element_blank()
    )
  )
}

# Ages are drawn as negative times.
tree_axis <- function(name) {
  ggplot2::scale_x_continuous(
    name,
    breaks = pretty, labels = function(x) format(if (name == "Age") -x else x, trim = TRUE),
    expand = ggplot2::expansion(mult = c(0.04, 0.01))
  )
}
