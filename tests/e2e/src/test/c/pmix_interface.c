/* Compiles only if pmix_abi.h agrees with PMIx's own headers. */
#include <pmix_server.h>

#include "pmix_abi.h"

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours)
#define SAME_PLACE(ours, our_part, theirs, their_part) \
  SAME(offsetof(struct ours, our_part), offsetof(theirs, their_part))

SAME(PX_STRING, PMIX_STRING);
SAME(PX_UINT16, PMIX_UINT16);
SAME(PX_UINT32, PMIX_UINT32);
SAME(PX_INFO, PMIX_INFO);
SAME(PX_ARRAY, PMIX_DATA_ARRAY);
SAME(PX_RANK, PMIX_PROC_RANK);
SAME(PX_REGEX, PMIX_REGEX);
SAME(PX_NOT_FOUND, PMIX_ERR_NOT_FOUND);
SAME(PX_DONE_ALREADY, PMIX_OPERATION_SUCCEEDED);
SAME(PX_EVERY_RANK, PMIX_RANK_WILDCARD);
SAME(sizeof(struct px_process), sizeof(pmix_proc_t));
SAME(sizeof(struct px_array), sizeof(pmix_data_array_t));
SAME(sizeof(struct px_info), sizeof(pmix_info_t));
SAME_PLACE(px_process, rank, pmix_proc_t, rank);
SAME_PLACE(px_array, size, pmix_data_array_t, size);
SAME_PLACE(px_array, items, pmix_data_array_t, array);
SAME_PLACE(px_info, flags, pmix_info_t, flags);
SAME_PLACE(px_info, value.type, pmix_info_t, value.type);
SAME_PLACE(px_info, value.data, pmix_info_t, value.data);
SAME_PLACE(px_host, connected, pmix_server_module_t, client_connected);
SAME_PLACE(px_host, finalized, pmix_server_module_t, client_finalized);
SAME_PLACE(px_host, abort, pmix_server_module_t, abort);
SAME_PLACE(px_host, fence, pmix_server_module_t, fence_nb);
SAME_PLACE(px_host, fetch, pmix_server_module_t, direct_modex);
SAME(sizeof(struct px_host) >= sizeof(pmix_server_module_t), 1);
