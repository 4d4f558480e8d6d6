const NOT_FOUND =
  /\b404\b|(?:not|n.t|nothing)[\s_-]+(?:be[\s_-]+)?(?:found|find|exist)|no[\s_-]such|nicht[\s_-]gefunden|introuvable|trouvée|encontrada|trovata|gevonden|найдена|不存在|未找到|見つかりません/i;

/** Whether a query or an address is about pages that are not found. */
export const saysNotFound = (text: string): boolean => NOT_FOUND.test(text);
