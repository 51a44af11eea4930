# When the truth is multifurcating: its support under the polytomy prior, beside that of its best
# resolution under the uniform prior, which cannot give the truth any.

replicates <- replicates_or(20)
newicks <- c(
  star4 = "(a:0.1,b:0.1,c:0.1,d:0.1);",
  partial6 = "((a:0.1,b:0.1):0.1,(c:0.1,d:0.1):0.1,e:0.1,f:0.1);",
  star6 = "(a:0.1,b:0.1,c:0.1,d:0.1,e:0.1,f:0.1);"
)
titles <- c(
  star4 = "Star of 4 leaves (3 resolutions)", partial6 = "6 leaves, one polytomy (3 resolutions)",
  star6 = "Star of 6 leaves (105 resolutions)"
)
analyses <- c(
  topologies = "Truth, polytomy prior by topologies", classes = "Truth, polytomy prior by classes",
  uniform = "Best resolution, uniform prior"
)
trees <- lapply(newicks, function(text) ape::read.tree(text = text))

# The binary trees that have every split of `tree`.
resolutions <- lapply(trees, function(tree) {
  binary <- phangorn::allTrees(ape::Ntip(tree), tip.label = tree$tip.label)
  Filter(function(other) ape::dist.topo(tree, other) == other$Nnode - tree$Nnode, binary)
})

table <- measure_grid(
  cells(
    truth = names(trees), analysis = names(analyses), k = as.integer(10^(1:5)),
    replicate = seq_len(replicates)
  ),
  function(cell) {
    binary <- cell$analysis == "uniform"
    fit <- simulated_fit(
      trees[[cell$truth]], cell$k, cell$replicate, cell$truth, "JC", list(branch = "exp(10)"),
      prior = if (binary) "uniform" else "polytomy", polytomy_weights = if (!binary) cell$analysis
    )
    support <- tree_support(fit, if (binary) resolutions[[cell$truth]] else trees[[cell$truth]])
    best <- which.max(support)
    data.frame(
      support = support[[best]], mcse = attr(support, "mcse")[best],
      converged = check_convergence(fit)$converged
    )
  }
)

shown <- transform(
  table,
  truth = factor(truth, names(titles), titles),
  analysis = factor(analysis, names(analyses), analyses)
)
plot <- ggplot(shown, aes(k, support, colour = analysis, shape = analysis)) +
  geom_point(aes(x = k * 1.45^(as.integer(analysis) - 2)), size = 0.7, alpha = 0.45, stroke = 0.2) +
  geom_line(aes(linetype = analysis), aggregate(support ~ truth + analysis + k, shown, mean)) +
  facet_wrap(~truth) +
  scale_x_sites() +
  scale_y_continuous("Posterior support", limits = c(0, 1)) +
  scale_colour_manual(NULL, values = c(paper_blue, "grey15", "#C4661F")) +
  scale_linetype_manual(NULL, values = c("solid", "22", "62")) +
  scale_shape_manual(NULL, values = c(16, 15, 17)) +
  guides(shape = guide_legend(override.aes = list(size = 1.4, alpha = 1))) +
  theme_paper()

save_figure("polytomy", plot, table, height = 2.8, provenance = c(
  "model: JC", "branch: exp(10)", paste("replicates:", replicates),
  paste0(names(newicks), ": ", newicks)
))
