package dev.allot.accounting;

import dev.allot.accounting.ledger.Ledger;
import dev.allot.accounting.ledger.LedgerStore;
import dev.allot.platform.Services;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;

/**
 * The service that keeps accounts, awards and the usage ledger. It has no leader: every replica
 * serves.
 */
@SpringBootApplication(proxyBeanMethods = false)
public class AccountingApplication {
  public static SpringApplicationBuilder application() {
    return Services.application(AccountingApplication.class, "accounting");
  }

  public static void main(String[] args) {
    application().run(args);
  }

  @Bean
  Ledger ledger(LedgerStore store) {
    return new Ledger(store);
  }
}
