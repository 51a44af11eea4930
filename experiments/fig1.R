# The notation: a tree of five leaves with a clock, its holding times, and three binary sites. The
# tree is drawn to be legible; the seed picks the sites.

holding_times <- c(0.9, 0.6, 0.5, 0.45) # x1 is next to the root.
events <- c(0, cumsum(holding_times))
nodes <- data.frame(
  node = 1:9, parent = c(6, 6, 8, 7, 7, 8, 9, 9, NA), time = events[c(5, 5, 5, 5, 5, 4:1)],
  place = c(1:5, 1.5, 4.5, 2.25, 3.375)
)
edges <- nodes[1:8, ]
edges$start <- nodes$time[edges$parent]
edges$from <- nodes$place[edges$parent]

# ape numbers the root 6, and the other inner nodes after it.
ape_number <- c(1:5, 9:6)
tree <- structure(class = "phylo", list(
  edge = cbind(ape_number[edges$parent], ape_number[edges$node]), Nnode = 4L,
  edge.length = edges$time - edges$start, tip.label = as.character(1:5)
))
sites <- as.character(simulate_sites(tree, 3, "JC2", list(rate = 0.3), seed = settings$seed))
nodes[paste0("site", 1:3)] <- rbind(sites, matrix(NA, 4, 3))

site_rows <- events[5] + 0.12 + 0.21 * 1:3
alleles <- data.frame(place = 1:5, time = rep(site_rows, each = 5), allele = c(sites))
spans <- data.frame(start = events[1:4], end = events[2:5], label = sprintf("x[%d]", 1:4))
text <- function(...) geom_text(..., family = paper_font, size = 8 / .pt)

plot <- ggplot(nodes, aes(place, time)) +
  annotate(
    "segment",
    x = 0.3, xend = 5.3, y = events, yend = events, colour = "grey70", linetype = "22",
    linewidth = 0.25
  ) +
  geom_segment(
    aes(from, start, xend = place, yend = start), edges,
    linewidth = 0.5, lineend = "square"
  ) +
  geom_segment(aes(y = start, xend = place, yend = time), edges, linewidth = 0.5) +
  geom_point(shape = 21, fill = "white", size = 5, stroke = 0.5) +
  text(aes(label = node)) +
  geom_segment(
    aes(0.4, start + 0.02, xend = 0.4, yend = end - 0.02), spans,
    arrow = arrow(length = unit(3.5, "pt"), ends = "both", type = "closed"), linewidth = 0.3
  ) +
  text(aes(0.15, (start + end) / 2, label = label), spans, parse = TRUE) +
  geom_tile(
    aes(fill = allele == "1"), alleles,
    width = 0.36, height = 0.19, colour = "grey40", show.legend = FALSE
  ) +
  text(aes(label = allele), alleles) +
  text(aes(0.25, time, label = paste("Site", 1:3)), data.frame(time = site_rows)) +
  scale_fill_manual(values = c("white", "#C6DBE8")) +
  scale_y_reverse() +
  expand_limits(x = 0) +
  theme_void()
save_figure("fig1", plot, nodes[names(nodes) != "place"], height = 3, width = 3.5, provenance = c(
  "model: JC2", "rate: 0.3", paste("holding times:", toString(holding_times)),
  paste("tree:", ape::write.tree(ape::reorder.phylo(tree)))
))
