package dev.distlock.bench;

import dev.distlock.bench.client.Deployment;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Cycles a second as SVG bars: a panel for each basic trial, on a scale of its own, then one ratio for each other. */
final class Chart {

    private static final int PANEL_WIDTH = 480;
    private static final int LABEL_WIDTH = 200;
    private static final int LONGEST_BAR = 210;
    private static final int LINE = 20;
    private static final int COLUMNS = 2;
    private static final int HIGHEST_RATIO = 10;
    private static final String OURS = "#1f6feb";
    private static final String BEHIND = "#cf222e";

    private Chart() {}

    static String svg(List<Standings> results) {
        Map<Boolean, List<Standings>> byPanel = results.stream()
                .collect(Collectors.partitioningBy(standings ->
                        standings.trial.scenario().isBasic() && standings.trial.deployment() == Deployment.STANDALONE));
        List<Standings> basic = byPanel.getOrDefault(true, List.of());
        int bars = basic.stream()
                .mapToInt(standings -> standings.libraries().size())
                .max()
                .orElse(0);
        int panelHeight = (bars + 2) * LINE;
        StringBuilder panels = new StringBuilder();
        for (int i = 0; i < basic.size(); i++) {
            panels.append(panel(basic.get(i), i % COLUMNS * PANEL_WIDTH, i / COLUMNS * panelHeight));
        }
        int top = rowsFor(basic) * panelHeight;
        List<Standings> others = byPanel.getOrDefault(false, List.of()).stream()
                .filter(standings -> standings.libraries().contains(Library.DISTLOCK)
                        && standings.fastest(Library::isPeer).isPresent())
                .toList();
        int lines = rowsFor(others);
        for (int i = 0; i < others.size(); i += lines) {
            panels.append(ratios(others.subList(i, Math.min(i + lines, others.size())), i / lines * PANEL_WIDTH, top));
        }
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <title>Cycles a second; longer is better</title>
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """, COLUMNS * PANEL_WIDTH, top + (lines + 2) * LINE, panels);
    }

    private static int rowsFor(List<Standings> results) {
        return (results.size() + COLUMNS - 1) / COLUMNS;
    }

    private static String ratios(List<Standings> results, int left, int top) {
        StringBuilder bars = new StringBuilder();
        int y = LINE;
        for (Standings standings : results) {
            y += LINE;
            Library peer = standings.fastest(Library::isPeer).orElseThrow();
            double ratio = standings.median(Library.DISTLOCK, Metric.RATE) / standings.median(peer, Metric.RATE);
            long width = Math.round(LONGEST_BAR * Math.min(ratio / HIGHEST_RATIO, 1));
            bars.append(bar(standings.trial.label(), ratio < 1 ? BEHIND : OURS, Tables.times(ratio), width, y));
        }
        return titled("times the best peer (bars end at " + HIGHEST_RATIO + "x)", bars, left, top);
    }

    private static String panel(Standings standings, int left, int top) {
        double highest = standings
                .fastest(library -> true)
                .map(library -> standings.median(library, Metric.RATE))
                .orElse(1.0);
        StringBuilder bars = new StringBuilder();
        int y = LINE;
        for (Library library : standings.libraries()) {
            y += LINE;
            double rate = standings.median(library, Metric.RATE);
            String colour = library == Library.DISTLOCK ? OURS : library.isPeer() ? "#8c959f" : "#d0d7de";
            bars.append(
                    bar(library.label, colour, Metric.RATE.format(rate), Math.round(LONGEST_BAR * rate / highest), y));
        }
        return titled(standings.trial.label() + " (" + Metric.RATE.label + ")", bars, left, top);
    }

    private static String titled(String title, CharSequence bars, int left, int top) {
        return String.format(Locale.ROOT, """
                <g transform="translate(%d %d)">
                <text y="%d" font-weight="bold">%s</text>
                %s</g>
                """, left + LABEL_WIDTH, top, LINE, title, bars);
    }

    private static String bar(String label, String colour, String figure, long width, int y) {
        return String.format(Locale.ROOT, """
                <g transform="translate(0 %d)"><text x="-6" text-anchor="end">%s</text>\
                <rect y="-12" width="%d" height="15" fill="%s"/><text x="%d">%s</text></g>
                """, y, label, width, colour, width + 6, figure);
    }
}
