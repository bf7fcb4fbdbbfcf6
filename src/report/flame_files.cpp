#include "report/flame_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "report/comparison_text.h"
#include "report/text_width.h"
#include "util/text.h"

namespace grindgate {
namespace {

// In pixels.
constexpr double svg_width = 1200;
constexpr double svg_margin = 10;
constexpr double svg_row = 20;
constexpr double svg_character = 7.3;

double own_change(const FlameFrame& frame) {
  return static_cast<double>(frame.now.own) - static_cast<double>(frame.before.own);
}

// Red for a rise and blue for a fall, the stronger the closer it is to the largest change.
std::string frame_colour(const FlameGraph& graph, const FlameFrame& frame, double largest) {
  if (!graph.is_differential) return "#f6d9a8";
  const double strength = std::sqrt(std::abs(own_change(frame)) / largest);
  const auto mix = [&](double grey, double red, double blue) {
    return std::lround(std::lerp(grey, own_change(frame) > 0 ? red : blue, strength));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", mix(228, 244, 112), mix(231, 112, 160),
                     mix(236, 112, 248));
}

std::string frame_figures(const FlameGraph& graph, const FlameFrame& frame) {
  const Unit unit = metric_of(graph.cost).unit;
  const auto figure = [&](std::uint64_t FrameCost::*part) {
    const auto before = static_cast<double>(frame.before.*part);
    const auto now = static_cast<double>(frame.now.*part);
    if (!graph.is_differential) return format_value(unit, now);
    return fmt::format("{} → {} ({})", format_value(unit, before), format_value(unit, now),
                       change_text(unit, before, now));
  };
  return fmt::format("{}, own {}{}", figure(&FrameCost::total), figure(&FrameCost::own),
                     frame.is_estimate ? " (an estimate)" : "");
}

pugi::xml_node add_shape(pugi::xml_node parent, const char* name, double x, double y) {
  pugi::xml_node node = parent.append_child(name);
  node.append_attribute("x") = fmt::format("{:.1f}", x).c_str();
  node.append_attribute("y") = fmt::format("{:.1f}", y).c_str();
  return node;
}

// Adds the title and the notes, and returns the height that they take.
double add_captions(pugi::xml_node svg, const FlameGraph& graph, const std::string& test) {
  const std::string title =
      fmt::format("{}: {}", shorten(clean_line(test), 120), metric_of(graph.cost).label);
  svg.append_child("title").text() = title.c_str();
  std::vector<std::string> lines = {title, frame_figures(graph, graph.frames[0])};
  lines.back().erase(lines.back().find(", own"));
  if (graph.is_differential) {
    lines.emplace_back(
        "Width is the current cost. Red: a function's own cost rose. Blue: it fell.");
  }
  for (const std::string& note : flame_notes(graph)) lines.push_back(note);
  if (std::ranges::any_of(graph.frames, &FlameFrame::is_estimate))
    lines.emplace_back("A frame with a dashed outline is an estimate.");
  double y = svg_margin;
  for (const std::string& line : lines) {
    pugi::xml_node text = add_shape(svg, "text", svg_margin, (y += svg_row) - 6);
    text.append_attribute("font-family") = "sans-serif";
    if (&line == lines.data()) text.append_attribute("font-weight") = "bold";
    text.text() = line.c_str();
  }
  return y + svg_margin;
}

}  // namespace

std::string folded_stacks(const FlameGraph& graph) {
  std::string text;
  std::vector<std::string> stack;
  for (const FlameFrame& frame : graph.frames) {
    if (frame.depth == 0) continue;
    stack.resize(static_cast<std::size_t>(frame.depth) - 1);
    std::ranges::replace(stack.emplace_back(frame.function), ';', ':');
    if (frame.now.own == 0 && frame.before.own == 0) continue;
    text += graph.is_differential
                ? fmt::format("{} {} {}\n", join(stack, ";"), frame.before.own, frame.now.own)
                : fmt::format("{} {}\n", join(stack, ";"), frame.now.own);
  }
  return text;
}

std::string flame_svg(const FlameGraph& graph, const std::string& test) {
  pugi::xml_document document;
  pugi::xml_node svg = document.append_child("svg");
  svg.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
  svg.append_attribute("font-family") = "monospace";
  svg.append_attribute("font-size") = 12;
  pugi::xml_node background = svg.append_child("rect");
  background.append_attribute("width") = "100%";
  background.append_attribute("height") = "100%";
  background.append_attribute("fill") = "white";
  const double top = add_captions(svg, graph, test);

  double largest = std::max(1.0, static_cast<double>(graph.frames[0].now.total) / 100);
  int deepest = 0;
  for (const FlameFrame& frame : graph.frames) {
    largest = std::max(largest, std::abs(own_change(frame)));
    if (frame.now.total > 0) deepest = std::max(deepest, frame.depth);
  }
  const double scale =
      (svg_width - 2 * svg_margin) / std::max(1.0, static_cast<double>(graph.frames[0].now.total));
  std::vector<double> next_x = {svg_margin};  // for each depth, where its next frame starts
  for (const FlameFrame& frame : graph.frames) {
    next_x.resize(static_cast<std::size_t>(frame.depth) + 1);
    const double x = next_x.back();
    const double y = top + svg_row * (deepest - frame.depth);
    const double width = scale * static_cast<double>(frame.now.total);
    next_x.back() += width;
    next_x.push_back(x);
    if (width < 0.1) continue;
    pugi::xml_node group = svg.append_child("g");
    group.append_child("title").text() =
        fmt::format("{}\n{}", frame.function, frame_figures(graph, frame)).c_str();
    pugi::xml_node box = add_shape(group, "rect", x, y);
    box.append_attribute("width") = fmt::format("{:.1f}", width).c_str();
    box.append_attribute("height") = svg_row - 1;
    box.append_attribute("fill") = frame_colour(graph, frame, largest).c_str();
    box.append_attribute("stroke") = frame.is_estimate ? "#5d6778" : "white";
    if (frame.is_estimate) box.append_attribute("stroke-dasharray") = "3 2";
    if (const double room = (width - 8) / svg_character; room >= 4) {
      add_shape(group, "text", x + 4, y + svg_row - 6).text() =
          shorten(frame.function, static_cast<std::size_t>(room)).c_str();
    }
  }
  const double height = top + svg_row * (deepest + 1) + svg_margin;
  svg.append_attribute("viewBox") = fmt::format("0 0 {} {}", svg_width, height).c_str();
  std::ostringstream out;
  document.save(out, " ", pugi::format_default, pugi::encoding_utf8);
  return out.str();
}

}  // namespace grindgate
