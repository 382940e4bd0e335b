*p,s=198,
for c in input():p+=c;k=b'W*mW+6L6+6+'[ord(c)-65];s-=[k%-11,99][p.count(c)>k/9]
print(s%99*(s>1<len(p)<16)or'Invalid')