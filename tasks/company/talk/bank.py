"""What is said about checks that the bank returns, in any job on customers' accounts."""

from worlds.company.wording import Saying

CHECK_RETURNED = Saying(
    "The bank has [sent back|returned] check {reference} from {party} unpaid[, marked refer to drawer|, with no funds "
    "behind it|].",
    "[This morning's|Today's] returns list has {reference} from {party} on it[, for lack of funds|, as unpaid].",
    "[Bad news|I am afraid that there is trouble] from the [bank|lockbox]: {reference} from {party} has [bounced|been "
    "dishonoured].",
    "We [will not be getting|have lost] the money on {reference}, as the bank of {party} [refused|would not honour] "
    "it.",
    idle=(
        "The auditor has [sampled|picked] {reference} from {party}[, as one of twenty|, with no query behind it|].",
        "[This morning's|Today's] audit list has {reference} from {party} on it[, for sampling|, as a sample].",
        "[Routine request|There is one more request] from the [auditors|audit team]: {reference} from "
        "{party} has been sampled.",
        "We will not [be needing|need] the paper copy of {reference} from {party}, as the auditor [prefers|wants] it "
        "scanned.",
    ),
)
RETURN_STANDS = Saying(
    "I [rang|asked] the bank, and they have taken the money [back out|off our account][ already|].",
    "The bank will not [present|try] that check again[, so the return is final|, so it stays unpaid].",
    "I [wondered if|hoped that] I had misread the list, but [it is|that is] [their check|our item], and it did bounce.",
    "[The statement|Our account] now shows the [reversal|debit], so that money is [gone|not ours].",
    idle=(
        "I [rang|asked] the auditors, and they have [copied|downloaded] the scan off our [drive|portal][ already|].",
        "The auditors will not [need|ask for] that sample again[, so the scan is enough|, so it stays filed].",
        "I [wondered if|feared that] the auditor's login had expired, but it [works|is fine], and they did get the "
        "scan.",
        "[The audit portal|The audit folder] now shows the [scan|copy], so that job is [done|finished].",
    ),
)
RETURN_MISTAKEN = Saying(
    "The bank has [corrected itself|apologised]: the returned item was another firm's, and ours [has cleared|is good].",
    "I [misread|mixed up] the list, sorry. That check [cleared|was paid], and the money is [ours|in our account].",
    "[False alarm|Ignore what I said] about the [bounce|return]. It was the bank's [error|slip], and we keep the "
    "funds.",
    "[The statement|Our account] shows no [reversal|debit] after all, and the branch confirms that it was [honoured|"
    "paid].",
    idle=(
        "The auditor has [written|rung]: the scan is perfectly clear, and our original "
        "[is not needed|does not have to go].",
        "That sample was the auditor's own [pick|choice], and the scan [has gone|is with them], so that is the end of "
        "it.",
        "[No rush|Do not worry] about the audit sample. It was the auditor's [usual|standard] request, and we keep the "
        "original.",
        "[The audit plan|The auditor's schedule] shows no [visit|meeting] after all, and they confirm that the scan "
        "[is enough|will do].",
    ),
)
