package dev.distlock.redis;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a lock needs to know of a server's {@code INFO}. */
record ServerInfo(Map<String, String> fields) {

    /** A replica reports in every second. One that has been quiet for longer than this has dropped off. */
    private static final int LONGEST_LAG_SECONDS = 5;

    private static final Pattern REPLICA = Pattern.compile("state=online,.*lag=(\\d+)");

    static ServerInfo parse(String text) {
        Map<String, String> fields = new HashMap<>();
        text.lines().forEach(line -> {
            int colon = line.indexOf(':');
            if (colon > 0) {
                fields.put(line.substring(0, colon), line.substring(colon + 1));
            }
        });
        return new ServerInfo(fields);
    }

    /** New at each start. Empty if the server does not say. */
    String runId() {
        return fields.getOrDefault("run_id", "");
    }

    /** The history that the server took over when it was last promoted, or empty if it never was. */
    String promotion() {
        String id = fields.getOrDefault("master_replid2", "");
        return id.matches("0*") ? "" : id;
    }

    /** The least that the uptime can be, given that it is reported in whole seconds. */
    long leastUptimeSeconds() {
        return Math.max(0, Long.parseLong(fields.getOrDefault("uptime_in_seconds", "0")) - 1);
    }

    boolean isReplica() {
        return "slave".equals(fields.get("role"));
    }

    boolean hasLiveReplica() {
        return liveReplicas() > 0;
    }

    int liveReplicas() {
        return (int) fields.values().stream()
                .map(REPLICA::matcher)
                .filter(Matcher::find)
                .filter(replica -> Long.parseLong(replica.group(1)) <= LONGEST_LAG_SECONDS)
                .count();
    }

    /** One that does not say is taken to. */
    boolean mayEvict() {
        return !fields.containsKey("maxmemory_policy") || !evictionPolicy().isEmpty();
    }

    boolean hasNeverEvicted() {
        return "0".equals(fields.get("evicted_keys"));
    }

    boolean evictsKeysWithNoTtl() {
        return evictionPolicy().startsWith("allkeys");
    }

    /** The policy under which the server would evict keys, or empty. */
    String evictionPolicy() {
        String policy = fields.getOrDefault("maxmemory_policy", "noeviction");
        return policy.equals("noeviction") || "0".equals(fields.get("maxmemory")) ? "" : policy;
    }
}
