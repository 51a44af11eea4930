# Whether sites alone find the root, without a clock or an outgroup. The control has the same
# stationary distribution and the same rate of change as the cycle, but is reversible.

replicates <- replicates_or(20)
newick <- "((a:0.3,b:0.2):0.2,(c:0.3,(d:0.2,e:0.3):0.2):0.3);"
tree <- ape::read.tree(text = newick)
models <- c(
  cycle = "Q{-1,1,0;0,-1,1;1,0,-1}",
  drifting = "Q{-1,0.5,0.5;0.5,-1,0.5;0.5,0.5,-1}+ROOT{0.6,0.3,0.1}",
  reversible = "Q{-1,0.5,0.5;0.5,-1,0.5;0.5,0.5,-1}"
)
titles <- c(
  cycle = "Non-reversible Q", drifting = "Reversible Q, root not stationary",
  reversible = "Reversible control"
)

rooted <- phangorn::allTrees(5, rooted = TRUE, tip.label = tree$tip.label)
has_clade <- function(other, tips) {
  length(phangorn::Descendants(other, ape::getMRCA(other, tips))[[1]]) == length(tips)
}
same_root <- vapply(
  rooted, function(other) has_clade(other, c("a", "b")) && has_clade(other, c("c", "d", "e")), NA
)
same_unrooted <- vapply(
  rooted, function(other) ape::dist.topo(ape::unroot(tree), ape::unroot(other)) == 0, NA
)

table <- measure_grid(
  cells(
    model = names(models), k = as.integer(round(10^seq(1, 5, by = 0.5))),
    replicate = seq_len(replicates)
  ),
  function(cell) {
    fit <- simulated_fit(
      tree, cell$k, cell$replicate, cell$model, models[[cell$model]], list(branch = "exp(4)"),
      prior = "rooted-uniform"
    )
    support <- tree_support(fit, rooted)
    data.frame(
      root_support = sum(support[same_root]), unrooted_support = sum(support[same_unrooted]),
      converged = check_convergence(fit)$converged
    )
  }
)

panel <- function(column, name) {
  shown <- data.frame(
    model = factor(table$model, names(titles), titles), k = table$k, support = table[[column]]
  )
  ggplot(shown, aes(k, pmin(support, 1), colour = model, shape = model)) +
    geom_point(aes(x = k * 1.25^(as.integer(model) - 2)), size = 0.7, alpha = 0.45, stroke = 0.2) +
    geom_line(aes(linetype = model), aggregate(support ~ model + k, shown, mean)) +
    scale_x_sites() +
    scale_y_continuous(name, limits = c(0, 1)) +
    scale_colour_manual(NULL, values = c(paper_blue, "grey15", "#C4661F")) +
    scale_linetype_manual(NULL, values = c("solid", "22", "62")) +
    scale_shape_manual(NULL, values = c(16, 15, 17)) +
    guides(shape = guide_legend(override.aes = list(size = 1.4, alpha = 1))) +
    theme_paper()
}

# Under the control, exponential lengths leave the root uniform over the length of the tree.
root_share <- sum(tree$edge.length[tree$edge[, 1] == ape::Ntip(tree) + 1]) / sum(tree$edge.length)
root_panel <- panel("root_support", "Support for the true root") +
  geom_hline(yintercept = root_share, linetype = "12", linewidth = 0.3)
plot <- root_panel +
  panel("unrooted_support", "Support for the unrooted truth") +
  plot_layout(guides = "collect") + tag_panels() & theme(legend.position = "top")

save_figure("nonreversible", plot, table, height = 3, provenance = c(
  paste("tree:", newick), "branch: exp(4)", paste("replicates:", replicates),
  paste0(names(models), ": ", models)
))
