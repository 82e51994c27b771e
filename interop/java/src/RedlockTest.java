import static org.junit.jupiter.api.Assertions.assertFalse;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.redisson.RedissonRedLock;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.ConstantDelay;
import redis.clients.jedis.Jedis;

class RedlockTest {
  private final List<Integer> ports = Scenarios.PORTS.subList(1, 6);
  private final List<RedissonClient> clients = ports.stream().map(RedlockTest::connect).toList();

  /** By default, each try at a server that is down would take seconds. */
  private static RedissonClient connect(int port) {
    return Redissons.connect(port, config ->
        config.useSingleServer().setRetryAttempts(1).setRetryDelay(new ConstantDelay(Duration.ofMillis(50))));
  }

  @AfterEach
  void disconnect() {
    clients.forEach(RedissonClient::shutdown);
  }

  @Test
  void needsThreeServersOfFive() throws Exception {
    excludesUnderContention("all up");
    shutDown(0);
    shutDown(3);
    excludesUnderContention("two down");
    shutDown(4);
    assertFalse(redlock("three down").tryLock());
  }

  private void excludesUnderContention(String name) throws Exception {
    var room = new Scenarios.Room(1);
    Scenarios.contend(3, 3, thread -> {
      RLock lock = redlock(name);
      Scenarios.eventually("the lock is taken", lock::tryLock);
      room.visit();
      boolean rivalGotIt = Scenarios.result(Scenarios.inBackground(() -> redlock(name).tryLock()));
      assertFalse(rivalGotIt);
      lock.unlock();
    });
  }

  @SuppressWarnings("deprecation") // Redisson would rather we used one server, but people use this.
  private RLock redlock(String name) {
    return new RedissonRedLock(clients.stream().map(client -> client.getLock(name)).toArray(RLock[]::new));
  }

  private void shutDown(int server) {
    try (var jedis = new Jedis(Scenarios.HOST, ports.get(server), Scenarios.PATIENCE_MS)) {
      jedis.shutdown();
    }
  }
}
