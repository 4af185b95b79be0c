package dev.distlock.shop.reports;

import dev.distlock.DistributedLock;
import dev.distlock.OnBusy;
import java.time.OffsetDateTime;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;

/** A running record of how much the shop has sold, with one entry a tick however many instances there are. */
@Service
public class SalesReports {

    public record Report(OffsetDateTime writtenAt, long itemsSold) {}

    private final JdbcClient db;

    SalesReports(JdbcClient db) {
        this.db = db;
    }

    /** The first instance writes and the others skip. The minimum hold also stops one whose clock is a little late. */
    @Scheduled(cron = "${shop.report-cron}")
    @DistributedLock(name = "sales-report", waitTime = "0s", minHoldTime = "5m", onBusy = OnBusy.SKIP)
    public void write() {
        db.sql("insert into sales_reports (items_sold) select coalesce(sum(quantity), 0) from orders")
                .update();
    }

    public List<Report> all() {
        return db.sql("select * from sales_reports order by written_at")
                .query(Report.class)
                .list();
    }
}
