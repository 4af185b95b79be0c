package dev.distlock.shop.demo;

import java.sql.SQLException;
import org.h2.tools.Server;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** An H2 database in this JVM's memory, served to the shops on a free loopback port. */
final class Database implements AutoCloseable {

    private static final String NAME = "mem:demo";

    private final SingleConnectionDataSource connection = new SingleConnectionDataSource("jdbc:h2:" + NAME, true);
    private final Server server;

    Database() throws SQLException {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        // Here, because two shops that start together would race to create the tables.
        new ResourceDatabasePopulator(new ClassPathResource("schema.sql")).execute(connection);
        server = Server.createTcpServer("-tcpPort", "0").start();
    }

    /** By default H2 waits only two seconds for a row, which a busy machine can take. */
    String url() {
        return "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/" + NAME + ";LOCK_TIMEOUT=60000";
    }

    int sold(String sku) {
        return value("select coalesce(sum(quantity), 0) from orders where sku = ?", sku, Integer.class);
    }

    int left(String sku) {
        return value("select available from stock where sku = ?", sku, Integer.class);
    }

    long fence(String sku) {
        return value("select fence from stock where sku = ?", sku, Long.class);
    }

    private <T> T value(String query, String sku, Class<T> type) {
        return JdbcClient.create(connection).sql(query).param(sku).query(type).single();
    }

    @Override
    public void close() {
        server.stop();
        connection.close();
    }
}
