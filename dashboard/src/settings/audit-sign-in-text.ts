import { messages } from "@/i18n/language";

/** How someone signed in, and why it failed, by the API's names for both. */
export const useSignInWords = messages(
  {
    password: "By password",
    oidc: "By single sign-on",
    wrong_credentials: "The address or password was wrong",
    wrong_code: "The two-factor code was wrong",
    passwords_off: "Passwords are turned off",
    not_admitted: "The person has no account or invitation",
    email_taken: "The address belongs to an account that is not connected",
    oidc_denied: "It was cancelled, or the provider did not allow it",
    oidc_refused: "The provider’s answer could not be accepted",
  },
  {
    password: "通过密码",
    oidc: "通过单点登录",
    wrong_credentials: "邮箱或密码不正确",
    wrong_code: "两步验证码不正确",
    passwords_off: "密码登录已关闭",
    not_admitted: "此人没有账户或邀请",
    email_taken: "此邮箱属于一个尚未关联的账户",
    oidc_denied: "登录已取消，或身份提供方未允许",
    oidc_refused: "无法接受身份提供方的应答",
  },
);
