package dev.distlock.shop.reports;

import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ReportController {

    private final SalesReports reports;

    ReportController(SalesReports reports) {
        this.reports = reports;
    }

    @GetMapping("/reports")
    List<SalesReports.Report> all() {
        return reports.all();
    }
}
