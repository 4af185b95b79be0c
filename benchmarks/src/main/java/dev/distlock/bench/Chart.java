package dev.distlock.bench;

import java.util.List;
import java.util.Locale;

/** Cycles a second as SVG bars: a panel for each trial, on a scale of its own, and a column for each network. */
final class Chart {

    private static final int PANEL_WIDTH = 460;
    private static final int LABEL_WIDTH = 180;
    private static final int LONGEST_BAR = 210;
    private static final int LINE = 20;

    private Chart() {}

    static String svg(List<Standings> results) {
        int columns = (int) results.stream()
                .map(standings -> standings.trial.network())
                .distinct()
                .count();
        int bars = results.stream()
                .mapToInt(standings -> standings.libraries().size())
                .max()
                .orElse(0);
        int panelHeight = (bars + 2) * LINE;
        StringBuilder panels = new StringBuilder();
        for (int i = 0; i < results.size(); i++) {
            panels.append(panel(results.get(i), i % columns * PANEL_WIDTH, i / columns * panelHeight));
        }
        return String.format(
                Locale.ROOT,
                """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <title>Cycles a second; longer is better</title>
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """,
                columns * PANEL_WIDTH,
                (results.size() + columns - 1) / columns * panelHeight,
                panels);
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
            bars.append(bar(library, rate, Math.round(LONGEST_BAR * rate / highest), y));
        }
        return String.format(
                Locale.ROOT, """
                <g transform="translate(%d %d)">
                <text y="%d" font-weight="bold">%s (%s)</text>
                %s</g>
                """, left + LABEL_WIDTH, top, LINE, standings.trial.label(), Metric.RATE.label, bars);
    }

    private static String bar(Library library, double rate, long width, int y) {
        String colour = library == Library.DISTLOCK ? "#1f6feb" : library.isPeer() ? "#8c959f" : "#d0d7de";
        return String.format(Locale.ROOT, """
                <g transform="translate(0 %d)"><text x="-6" text-anchor="end">%s</text>\
                <rect y="-12" width="%d" height="15" fill="%s"/><text x="%d">%s</text></g>
                """, y, library.label, width, colour, width + 6, Metric.RATE.format(rate));
    }
}
