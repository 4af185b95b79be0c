package dev.distlock.shop;

import dev.distlock.harness.RedisServer;
import dev.distlock.shop.stock.Stock;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

/** The whole shop on a real Redis, started once for all the tests that extend this. */
@SpringBootTest(properties = "distributed-lock.wait-time=1m")
@AutoConfigureMockMvc
public abstract class ShopTest {

    protected static final RedisServer REDIS = RedisServer.start();

    @Autowired
    protected MockMvcTester http;

    @Autowired
    protected Stock stock;

    @DynamicPropertySource
    static void redis(DynamicPropertyRegistry properties) {
        properties.add("spring.data.redis.url", REDIS::url);
    }

    /** Stocks a product that no other test uses, and returns its SKU. */
    protected String newProduct(int available) {
        String sku = UUID.randomUUID().toString();
        stock.restock(sku, available);
        return sku;
    }
}
