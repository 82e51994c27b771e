import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** Spring sends a script's digest first, and its text only on an error that says NOSCRIPT. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RedisTemplateTest {
  private final LettuceConnectionFactory connections = Lettuce.connections();
  private final StringRedisTemplate template = new StringRedisTemplate(connections);

  @BeforeAll
  void connect() {
    connections.start();
  }

  @AfterAll
  void disconnect() {
    connections.destroy();
  }

  @Test
  void scriptNeverOversells() throws Exception {
    var buy = RedisScript.of("""
        if tonumber(redis.call('GET', KEYS[1])) < tonumber(ARGV[1]) then return false end
        redis.call('DECRBY', KEYS[1], ARGV[1])
        return true
        """, Boolean.class);
    template.opsForValue().set("template:stock", "100");
    var sales = new AtomicInteger();
    Scenarios.contend(6, 10, thread -> {
      if (template.execute(buy, List.of("template:stock"), "3")) {
        sales.incrementAndGet();
      }
    });
    assertEquals(33, sales.get());
    assertEquals("1", template.opsForValue().get("template:stock"));
    assertFalse(template.execute(buy, List.of("template:stock"), "2"));
  }

  @Test
  void scriptResultsBecomeJavaValues() {
    var total = RedisScript.of("local o = cjson.decode(ARGV[1]) return o.item .. ': ' .. o.price * o.count", String.class);
    assertEquals("té: 0.3", template.execute(total, List.of(), "{\"item\":\"té\",\"price\":0.1,\"count\":3}"));
    assertEquals(3L, template.execute(RedisScript.of("return 3.9", Long.class), List.of()));
    assertEquals(List.of(1L, "two"), template.execute(RedisScript.of("return {1, 'two', nil, 4}", List.class), List.of()));
  }

  @Test
  void scriptErrorsBecomeExceptions() {
    var refuse = RedisScript.of("return redis.error_reply('SOLDOUT try tomorrow')", String.class);
    var thrown = assertThrows(DataAccessException.class, () -> template.execute(refuse, List.of()));
    assertTrue(thrown.getMostSpecificCause().getMessage().startsWith("SOLDOUT try tomorrow"), thrown::toString);
  }
}
