import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.params.SetParams;

/** The lock that people write by hand: SET NX PX, and a script that deletes only its owner's. */
class JedisTest {
  private static final int LONG_LEASE = 10 * Scenarios.PATIENCE_MS;

  private final RedisClient jedis =
      RedisClient.builder()
          .hostAndPort(Scenarios.HOST, Scenarios.PORT)
          .clientConfig(DefaultJedisClientConfig.builder().timeoutMillis(Scenarios.PATIENCE_MS).build())
          .build();

  private final String unlockScript =
      jedis.scriptLoad("if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end return redis.call('DEL', KEYS[1])");

  @AfterEach
  void disconnect() {
    jedis.close();
  }

  private void lock(String key, String owner, int lease) throws InterruptedException {
    var params = SetParams.setParams().nx().px(lease);
    Scenarios.eventually("the lock is taken", () -> "OK".equals(jedis.set(key, owner, params)));
  }

  private Object unlock(String key, String owner) {
    return jedis.evalsha(unlockScript, List.of(key), List.of(owner));
  }

  @Test
  void lockLosesNoUpdateUnderContention() throws Exception {
    jedis.set("jedis:total", "0");
    Scenarios.contend(8, 40, thread -> {
      lock("jedis:lock", "owner" + thread, LONG_LEASE);
      jedis.set("jedis:total", String.valueOf(Integer.parseInt(jedis.get("jedis:total")) + 1));
      assertEquals(1L, unlock("jedis:lock", "owner" + thread));
    });
    assertEquals("320", jedis.get("jedis:total"));
    assertNull(jedis.get("jedis:lock"));
  }

  @Test
  void lapsedOwnerCannotUnlockItsSuccessor() throws Exception {
    lock("jedis:lapsing", "slow", 50);
    lock("jedis:lapsing", "successor", LONG_LEASE);
    assertEquals(0L, unlock("jedis:lapsing", "slow"));
    assertEquals("successor", jedis.get("jedis:lapsing"));
  }
}
