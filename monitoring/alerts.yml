# Prometheus alert rules. Name this file under rule_files, and scrape /actuator/prometheus at least every 30 seconds.
# A name has no series before its first call, so what happens to it before the next scrape raises nothing.
groups:
  - name: distlock
    rules:
      - alert: LocksUnavailable
        expr: |
          sum by (job) (rate(distlock_wait_seconds_count{outcome="unavailable"}[2m])) > 0
          or sum by (job) (rate(distlock_rate_calls_total{outcome="unavailable"}[2m])) > 0
          or sum by (job) (rate(distlock_idempotent_calls_total{outcome="unavailable"}[2m])) > 0
        # Longer than the window, so that one failover wakes nobody.
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: Calls in {{ $labels.job }} keep failing because Redis does not answer, or refuses.
          description: >-
            Read /actuator/health and the message of a LockUnavailableException in the log, then bring back Redis or
            the network to it. The application needs no restart.

      - alert: LockLost
        expr: sum by (job, name) (increase(distlock_lost_total[10m])) > 0
        labels:
          severity: critical
        annotations:
          summary: A holder of '{{ $labels.name }}' in {{ $labels.job }} lost its lock while it worked.
          description: >-
            Another holder may have run beside it. The log has one line with the key and the cause. Check the data
            under that key, unless its writes are fenced. If the cause was a pause, raise lease-time.

      - alert: LockHeldLong
        # A hold is counted once, so this ends after 30 minutes even if the hold does not.
        expr: |
          sum by (job, instance, name) (increase(distlock_long_holds_total[30m])) > 0
          and sum by (job, instance, name) (distlock_holders) > 0
        labels:
          severity: warning
        annotations:
          summary: "'{{ $labels.name }}' has been held on {{ $labels.instance }} for longer than long-hold."
          description: >-
            The log names the key and the thread, and /actuator/locks shows who waits. Take a thread dump. If the
            holder is stuck, force it out; if the work takes this long, give the lock a maxHoldTime.

      - alert: LockTurnsCallersAway
        # The last line leaves out callers that do not wait, such as a job that all instances but one skip.
        expr: |
          sum by (job, name) (rate(distlock_wait_seconds_count{outcome="busy"}[5m]))
            / sum by (job, name) (rate(distlock_wait_seconds_count[5m])) > 0.1
          and sum by (job, name) (rate(distlock_wait_seconds_sum{outcome="busy"}[5m]))
            / sum by (job, name) (rate(distlock_wait_seconds_count{outcome="busy"}[5m])) > 0.25
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls on '{{ $labels.name }}' in {{ $labels.job }} wait in vain."
          description: >-
            See who holds it in /actuator/locks. If hold time has risen, look at what the holders call. If traffic
            has, use a finer key or do less under the lock: a longer wait-time only lengthens the queue.

      - alert: RateLimitRefusesMostCalls
        expr: |
          sum by (job, name) (rate(distlock_rate_calls_total{outcome="refused"}[5m]))
            / sum by (job, name) (rate(distlock_rate_calls_total[5m])) > 0.5
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "'{{ $labels.name }}' in {{ $labels.job }} refuses {{ $value | humanizePercentage }} of its calls."
          description: >-
            Look in the access log for a client that retries without heeding Retry-After. If the calls are
            wanted, raise the limit.
