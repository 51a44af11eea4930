#include "core/io/tree_writer.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/text.h"
#include "core/io/scan.h"
#include "core/io/table.h"

namespace coppice {
namespace {

char* Write(std::string_view text, char* out) { return std::ranges::copy(text, out).out; }

// Brackets would end the comment early, and a reader may take a line for a tree.
char* WriteComment(std::string_view text, char* out) {
  for (const char letter : text) {
    *out++ = letter == '[' ? '{' : letter == ']' ? '}' : letter == '\n' ? ' ' : letter;
  }
  return out;
}

size_t TotalSize(std::span<const std::string> texts) {
  size_t size = 0;
  for (const std::string& text : texts) size += text.size();
  return size;
}

char* WriteTipNumber(int number, char* out) {
  if (number >= 100) return std::to_chars(out, out + kMaxNumberBytes, number).ptr;
  *out = static_cast<char>('0' + number / 10);
  out += number >= 10 ? 1 : 0;
  *out = static_cast<char>('0' + number % 10);
  return out + 1;
}

}  // namespace

std::string NewickLabel(std::string_view name) {
  const auto special = [](char letter) {
    return IsBlank(letter) || Contains("()[]{},;:='\"\\", letter);
  };
  // Other programs keep quotes as part of a name, so they are used only where needed.
  if (!name.empty() && name[0] != '#' && Trim(name) == name &&
      std::ranges::none_of(name, special)) {
    return std::string(name);
  }
  std::string label = "'";
  for (const char letter : name) label.append(letter == '\'' ? 2 : 1, letter);
  return label + "'";
}

std::vector<std::string> NewickLabels(std::span<const std::string> names) {
  std::vector<std::string> labels;
  labels.reserve(names.size());
  for (const std::string& name : names) labels.push_back(NewickLabel(name));
  return labels;
}

void AppendNewick(const Tree& tree, const NewickStyle& style, std::string& out) {
  const bool rates = !tree.rate.empty() && style.annotations.empty();
  const size_t per_node = 16 + kMaxNumberBytes * (rates ? 2 : 1);
  const size_t start = out.size();
  out.resize(start + per_node * tree.parent.size() + TotalSize(style.tips) +
             2 * TotalSize(style.labels) + TotalSize(style.annotations));
  char* at = out.data() + start;

  // What follows a tip's name or a closing parenthesis.
  const auto finish = [&](int node) {
    if (!style.annotations.empty() && !style.annotations[node].empty()) {
      at = WriteComment(style.annotations[node], Write("[&", at));
      *at++ = ']';
    }
    if (node == tree.root) return;
    if (rates) {
      at = WriteNumber(style.rate_scale * tree.rate[node], style.digits, Write("[&rate=", at));
      *at++ = ']';
    }
    if (style.lengths && !std::isnan(tree.length[node])) {
      *at++ = ':';
      at = WriteNumber(tree.length[node], style.digits, at);
    }
  };

  for (int node = tree.root; node != kNone;) {
    for (; !tree.IsTip(node); node = tree.first_child[node]) *at++ = '(';
    at = style.tips.empty() ? WriteTipNumber(node + 1, at) : Write(style.tips[node], at);
    finish(node);
    while (node != tree.root && tree.next_sibling[node] == kNone) {
      node = tree.parent[node];
      *at++ = ')';
      if (!style.labels.empty() && !style.labels[node].empty()) {
        at = Write(NewickLabel(style.labels[node]), at);
      }
      finish(node);
    }
    node = node == tree.root ? kNone : tree.next_sibling[node];
    *at++ = node == kNone ? ';' : ',';
  }
  out.resize(at - out.data());
}

std::string NewickText(const Tree& tree, std::span<const std::string> taxa, int digits) {
  const std::vector<std::string> tips = NewickLabels(taxa);
  std::string text;
  AppendNewick(tree, {.tips = tips, .digits = digits}, text);
  return text;
}

std::string NexusTreesHead(std::span<const std::string> taxa, std::string_view comment) {
  const std::vector<std::string> labels = NewickLabels(taxa);
  std::string head = "#NEXUS\n";
  if (!comment.empty()) {
    std::string safe(comment.size(), ' ');
    WriteComment(comment, safe.data());
    head += Concat("[", safe, "]\n");
  }
  head += Concat("begin taxa;\n\tdimensions ntax=", taxa.size(), ";\n\ttaxlabels\n");
  for (const std::string& label : labels) head += Concat("\t\t", label, "\n");
  head += "\t\t;\nend;\nbegin trees;\n\ttranslate\n";
  for (size_t tip = 0; tip < labels.size(); ++tip) {
    head += Concat("\t\t", tip + 1, " ", labels[tip], tip + 1 < labels.size() ? ",\n" : "\n");
  }
  return head + "\t\t;\n";
}

void AppendNexusTree(std::string_view name, const Tree& tree, const NewickStyle& style,
                     std::string& out) {
  out += "tree ";
  out += NewickLabel(name);
  out += tree.rooted ? " = [&R] " : " = [&U] ";
  AppendNewick(tree, style, out);
  out += '\n';
}

}  // namespace coppice
