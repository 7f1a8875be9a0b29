package dev.allot.scheduler.auth.audit;

import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.repository.Repository;

/** Searches {@link AuditRow}s. */
interface AuditRows extends Repository<AuditRow, Long>, JpaSpecificationExecutor<AuditRow> {}
